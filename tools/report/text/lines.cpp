// --lines ranks source lines, and --annotate prints the source with their figures in the margin.
#include <algorithm>
#include <map>

#include <absl/strings/str_cat.h>

#include "tools/base/first.h"
#include "tools/base/text.h"
#include "tools/report/selection/line_ranking.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr size_t kDefaultLines = 30;
constexpr size_t kMostArms = 6;

// The time in a line's calls is measured, but that in its own code is estimated. So the sum is
// shown as a measurement only if nearly all of it is in calls.
Span inclusiveTime(Report& report, const LineFigures& line) {
  const uint64_t ns = line.inclusiveNs(report.options().clock);
  if (ns == 0) return "";
  if (report.ns(line.calls) < 0.99 * ns) return report.estimate(ns);
  Time time = line.calls;
  time.wall_ns = line.inclusive_wall_ns;
  time.cpu_ns = line.inclusive_cpu_ns;
  return report.time(time);
}

Span selfTime(Report& report, const LineFigures& line) {
  const uint64_t ns = line.selfNs(report.options().clock);
  return ns > 0 && report.ns(line.charged) >= 0.99 * ns
             ? report.time({saturatingAdd(line.charged.wall_ns, line.own_wall_ns),
                            saturatingAdd(line.charged.cpu_ns, line.own_cpu_ns), 0,
                            line.charged.variance})
             : report.estimate(ns);
}

Span libraryTime(Report& report, const LineFigures& line) {
  return report.ns(line.charged) > 0 ? report.time(line.charged) : "";
}

Span sourceOf(Report& report, const LineFigures& line) {
  constexpr size_t kLongestExcerpt = 100;
  const std::string excerpt = report.paths().source.excerpt(line.at);
  return excerpt.empty() ? report.name(line.function) : cutTo(excerpt, kLongestExcerpt);
}

// Without block counts, a function's self time cannot be put down to its lines.
LineOrder orderOfLines(const Report& report) {
  const Summary& summary = report.profile().summary;
  const SortKey key =
      report.options().sort.value_or(summary.has_graphs ? SortKey::kSelf : SortKey::kTotal);
  if (!summary.has_times || key == SortKey::kCalls) return LineOrder::kCount;
  return key == SortKey::kSelf ? LineOrder::kSelf : LineOrder::kTotal;
}

std::string expandTabs(const std::string& line) {
  constexpr size_t kTabStop = 8;
  std::string text;
  for (const char byte : line) {
    text.append(byte == '\t' ? kTabStop - text.size() % kTabStop : 1, byte == '\t' ? ' ' : byte);
  }
  return text;
}

// Runs of lines to print, each as its first and last line.
using Ranges = std::map<uint32_t, uint32_t>;

Ranges rangesOf(const std::vector<LineFigures>& lines, const std::vector<bool>& chosen) {
  std::map<FunctionId, std::pair<uint32_t, uint32_t>> extents;
  for (const LineFigures& line : lines) {
    if (line.function == kNone || !chosen[line.function]) continue;
    extents.try_emplace(line.function, line.at.line, 0).first->second.second = line.at.line;
  }
  Ranges ranges;
  for (const auto& [function, extent] : extents)
    ranges[extent.first] = std::max(ranges[extent.first], extent.second);
  return ranges;
}

class Annotator {
 public:
  Annotator(Report& report, FileId file, const std::vector<LineFigures>& lines,
            const DecisionsByLine& decisions)
      : report_(report),
        file_(file),
        source_(report.paths().source.source(file)),
        decisions_(decisions) {
    for (const LineFigures& line : lines) figures_[line.at.line] = &line;
  }

  void print(const Ranges& ranges) {
    const std::string& path = report_.profile().files[file_].path;
    std::string remark;
    if (!source_.ok()) {
      remark = "source not found";
      report_.warnings.push_back(
          absl::StrCat(source_.status().message(), "; if it has moved, use --source-map=OLD=NEW"));
    } else if (source_->changed) {
      remark = "changed since the build";
      report_.warnings.push_back(
          source_->path +
          " has changed since it was compiled, so figures may be beside the wrong lines");
    }
    report_.heading(source_.ok() ? source_->path : path, remark);

    const uint64_t text_lines = source_.ok() ? source_->lines.size() : 0;
    uint64_t next = 0;
    for (const auto& [first, last] : ranges) {
      if (next != 0 && first > next) table_.add({}, {{"...", Style::kFaint}});
      for (next = std::max<uint64_t>(next, first); next <= std::min<uint64_t>(last, text_lines);
           ++next)
        addLine(next);
      for (auto rest = figures_.lower_bound(next);
           next <= last && rest != figures_.upper_bound(last); ++rest)
        addLine(rest->first);
      next = std::max(next, uint64_t{last} + 1);
    }
    table_.print(report_);
  }

 private:
  void addLine(uint32_t number) {
    const bool has_text = source_.ok() && number <= source_->lines.size();
    const std::string text = has_text ? expandTabs(source_->lines[number - 1]) : "";
    const Span label(absl::StrCat(number), Style::kFaint);
    const auto found = figures_.find(number);
    if (found == figures_.end()) {
      table_.add({"", "", "", label}, {text});
    } else {
      addFigures(*found->second, label, text);
    }
    const auto made = decisions_.find({file_, number});
    if (made == decisions_.end()) return;
    const std::string indent(std::min(text.find_first_not_of(' '), text.size()), ' ');
    for (const DecisionCounts& counts : made->second) {
      table_.add({}, {report_.marked(indent + "^ " + describe(report_.paths(), counts, kMostArms),
                                     Style::kBranch)});
    }
  }

  void addFigures(const LineFigures& line, const Span& label, const std::string& text) {
    const uint64_t ns = line.inclusiveNs(report_.options().clock);
    table_.add({ns > 0 ? report_.percent(ns) : "", inclusiveTime(report_, line),
                line.count.known() ? report_.count(line.count) : "", label},
               {{text, line.ran() ? Style::kPlain : Style::kFaint}});
  }

  Report& report_;
  FileId file_;
  const absl::StatusOr<SourceText>& source_;
  const DecisionsByLine& decisions_;
  std::map<uint32_t, const LineFigures*> figures_;
  Table table_{{"total", "", "count", "line", ""}, 2};
};

}  // namespace

void printLines(Report& report) {
  const ViewOptions& options = report.options();
  const Summary& summary = report.profile().summary;
  const LineOrder order = orderOfLines(report);
  const size_t top = options.top.value_or(kDefaultLines);
  const LineTable all = lineTable(report.profile());
  std::vector<const LineFigures*> lines = rankLines(report.profile(), all, options, order, top);
  std::erase_if(lines, [](const LineFigures* line) { return !line->ran(); });

  const std::string time = "by the " + report.clockName() + " time ";
  report.heading("Lines", order == LineOrder::kCount ? "by count"
                          : order == LineOrder::kSelf
                              ? time + "in their own code and library calls"
                              : time + "during which they were on the stack");
  Table table(
      {"self", "", "libraries", "waiting", "total", "", "count", "<line", "source or function"}, 2);
  table.dropIfNarrow({5, 3, 2, 6});
  for (const LineFigures* line : firstOf(lines, top)) {
    const auto timed = [&](const Span& cell) { return summary.has_times ? cell : ""; };
    table.add(
        {timed(report.percent(line->selfNs(options.clock))), selfTime(report, *line),
         libraryTime(report, *line), report.waiting(line->charged),
         timed(report.percent(line->inclusiveNs(options.clock))), inclusiveTime(report, *line),
         line->count.known() ? report.count(line->count) : "", report.at(line->at, Style::kPlain)},
        {sourceOf(report, *line)});
  }
  table.print(report);
  report.more(lines.size() - std::min(lines.size(), top), "line");
}

void printTopLines(Report& report, size_t limit) {
  const LineTable all = lineTable(report.profile(), LineDetail::kTimesOnly);
  std::vector<const LineFigures*> lines = keepOnlyFirst(
      rankLines(report.profile(), all, report.options(), LineOrder::kSelf, limit), limit);
  const Clock clock = report.options().clock;
  std::erase_if(lines, [&](const LineFigures* line) { return line->selfNs(clock) == 0; });
  if (lines.empty()) return;
  report.heading("Hottest lines", "CPU time in their own code and library calls");
  Table table({"CPU", "", "<line", "source or function"}, 2);
  for (const LineFigures* line : lines) {
    table.add({report.percent(line->selfNs(clock)), selfTime(report, *line),
               report.at(line->at, Style::kPlain)},
              {sourceOf(report, *line)});
  }
  table.print(report);
}

void printAnnotatedSource(Report& report) {
  const Profile& profile = report.profile();
  const ViewOptions& options = report.options();
  const bool whole_files = !options.filtered() && !options.top;
  std::vector<FunctionId> ids = rankCode(profile, options, NeverRan::kKeep);
  std::erase_if(ids, [&](FunctionId id) { return !profile.functions[id].definition.known(); });
  ids.resize(std::min(ids.size(), options.top.value_or(kNoLimit)));
  std::vector<bool> chosen(profile.functions.size());
  for (const FunctionId id : ids) chosen[id] = true;

  // Files come in the order of their costliest functions.
  std::vector<FileId> files;
  files.reserve(ids.size() + profile.files.size());
  for (const FunctionId id : ids) files.push_back(profile.functions[id].definition.file);
  for (FileId file = 0; file < profile.files.size(); ++file) files.push_back(file);

  const LineTable table = lineTable(profile);
  const DecisionsByLine decisions = decisionsByLine(report.paths());
  std::vector<bool> done(profile.files.size());
  const bool any_file = options.files.empty();
  for (const FileId file : files) {
    if (done[file] || !options.selectsFile(file)) continue;
    done[file] = true;
    const Ranges ranges = whole_files ? Ranges{{1, UINT32_MAX}} : rangesOf(table[file], chosen);
    const bool ran = std::ranges::any_of(table[file], &LineFigures::ran);
    if (ranges.empty() || (whole_files && any_file && !ran)) continue;
    if (whole_files && any_file && profile.files[file].is_system && !options.show_system) {
      report.noteFolding();
    } else {
      Annotator(report, file, table[file], decisions).print(ranges);
    }
  }
}

}  // namespace pathprof
