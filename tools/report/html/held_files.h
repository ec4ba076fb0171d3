// The files whose lines, loops and decisions the page holds. Working those out for all of a very
// large program would take longer than all the rest of its report.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/model/line_table.h"
#include "tools/paths/branches.h"

namespace pathprof {

struct FileFigures {
  uint64_t ns = 0;  // The self time of its lines.
  uint64_t count = 0;
  bool ran = false;
  bool shown = false;  // It ran, and is not folded.
  bool held = false;   // It is shown, and among the hottest.
};

struct HeldDecisions {
  // What one function made of a decision, as an instance of its template or by inlining it.
  struct Copy {
    FunctionId host = kNone;
    DecisionCounts counts;
  };

  // Those that were made, and the copies of each. Both are most often first.
  std::vector<DecisionCounts> sums;
  absl::flat_hash_map<DecisionId, std::vector<Copy>> copies;
};

class HeldFiles {
 public:
  HeldFiles(const Profile& profile, const LineTable& table, bool show_system);

  const std::vector<FileFigures>& files() const { return files_; }
  bool leavesAnyOut() const { return leaves_any_out_; }

  // What has no line is in no file, and is always held.
  bool holds(SourceLine at) const { return !at.known() || files_[at.file].held; }

  // Whether the function's graphs may have code that is held, its own or inlined.
  bool isHost(FunctionId id) const { return hosts_[id]; }

  HeldDecisions decisions(PathModel& model) const;

 private:
  void chooseHottest(const LineTable& table);
  bool hasHeldCode(const Profile& profile, const Variant& variant) const;

  std::vector<FileFigures> files_;
  std::vector<bool> hosts_;
  bool leaves_any_out_ = false;
};

}  // namespace pathprof
