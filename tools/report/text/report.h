// What the text views share: one way to write each kind of figure, and a legend of the marks that
// were used.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/base/text.h"
#include "tools/model/count_words.h"
#include "tools/model/shown_names.h"
#include "tools/report/selection/path_ranking.h"
#include "tools/report/text/printer.h"

namespace pathprof {

// ", 10 of 420", or nothing if all are shown.
std::string ofAll(size_t shown, size_t all);

class Report : public Printer {
 public:
  Report(const Profile& profile, const ViewOptions& options, std::ostream& out);

  const Profile& profile() const { return profile_; }
  const ViewOptions& options() const { return options_; }

  // Times are on the chosen clock, and shares are of the sum over threads.
  uint64_t ns(const Time& time) const { return time.ns(options_.clock); }
  double share(double ns) const;
  std::string clockName() const { return options_.clock == Clock::kWall ? "wall" : "CPU"; }

  bool isGrouped() const;
  std::string rowNoun() const;  // "function" or, if they are grouped, "file" or the like.

  Span time(const Time& time);
  Span estimate(double ns);
  Span error(const Time& time) const;
  Span waiting(const Time& time) const;  // Empty where there is too little to matter.
  Span percent(double ns) const;
  Span bar(double ns, size_t width) const;  // Empty unless on a terminal.
  Span count(Count count);
  Span error(Count count) const { return {formatError(count), Style::kFaint}; }
  Span calls(FunctionId id);
  Span probes(uint64_t ns);                       // Empty if nothing was taken out.
  Span correctionMark(const Function& function);  // Empty unless it is much corrected.

  Span name(FunctionId id);
  Span narrowName(FunctionId id);  // For a column that others follow.
  Span tag(const Node& frame) const { return tag(frame.function, frame.kind, frame.recursive); }
  Span tag(FunctionId id, FrameKind kind, bool recursive) const;
  Text nameAndPlace(FunctionId id);

  // A place that links to its file. It is empty if it is not known.
  Span at(SourceLine line, Style style = Style::kFaint) const;

  // Whether something that was printed had system headers folded into it.
  bool hasFolded() const { return has_folded_; }
  void noteFolding() { has_folded_ = true; }

  // "  No loop ran.", or "  No loop was seen." where some could have gone unseen.
  void none(std::string_view noun, std::string_view verb);

  // Words of the path model's, whose marks the legend then explains.
  Span marked(const std::string& words, Style style = Style::kPlain);

  PathModel& paths() { return paths_; }
  std::string place(SourceLine at) const { return paths_.source.place(at); }

  // Says how many rows a limit left out, if any.
  void more(size_t hidden, std::string_view noun);

  void printLegend();

  // For standard error.
  std::vector<std::string> warnings;

 private:
  ShownNames& names();

  const Profile& profile_;
  const ViewOptions options_;
  PathModel paths_;
  std::optional<ShownNames> names_;
  bool has_folded_ = false;
  bool used_estimate_ = false;
  bool used_rough_ = false;
  bool used_lower_bound_ = false;
  bool used_undecided_ = false;
  bool used_probes_ = false;
  bool used_correction_mark_ = false;
};

}  // namespace pathprof
