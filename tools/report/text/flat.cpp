// Tables of functions: --flat, and its short form in the overview.
#include <algorithm>
#include <optional>
#include <utility>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr size_t kBarWidth = 8;

enum class Detail : uint8_t { kBrief, kFull };

Span pathsRun(const Function& function) {
  uint64_t paths = 0;
  for (const Variant& variant : function.variants) paths += variant.counts.paths.size();
  return paths > 0 ? withCommas(paths) : "";
}

std::vector<Span> timedCells(Report& report, FunctionId id, Detail detail) {
  const Function& function = report.profile().functions[id];
  const auto full = [&](const Span& cell) { return detail == Detail::kFull ? cell : ""; };
  const Span absent("-", Style::kFaint);
  if (!function.timed)
    return {absent,
            "",
            absent,
            "",
            "",
            "",
            "",
            absent,
            absent,
            report.calls(id),
            full(report.error(function.calls))};
  const auto percent = [&](uint64_t ns) {
    const Span cell = report.percent(ns);
    return function.isOverhead() ? Span(cell.text, Style::kFaint) : cell;
  };
  const bool is_group = function.kind == Function::Kind::kGroup;
  const Count calls = function.calls;
  const bool is_sound = calls.exact() || (calls.certainty == Certainty::kEstimate &&
                                          !calls.rough() && !function.total.rough());
  const bool has_mean = is_sound && calls.value > 0 && !is_group;
  const uint64_t self = report.ns(function.self);
  const uint64_t total = report.ns(function.total);
  return {percent(self),
          detail == Detail::kBrief && !function.isOverhead() ? report.bar(self, kBarWidth) : "",
          report.time(function.self),
          report.correctionMark(function),
          full(report.error(function.self)),
          detail == Detail::kFull ? report.probes(function.overhead_ns) : "",
          report.waiting(function.self),
          percent(total),
          report.time(function.total),
          report.calls(id),
          full(report.error(calls)),
          full(has_mean ? (function.total.estimated() || calls.estimated() ? "~" : "") +
                              formatDuration(1.0 * total / calls.value)
                        : ""),
          full(function.longest.ns() > 0 ? formatDuration(function.longest.ns()) : "")};
}

void printTimed(Report& report, const std::vector<FunctionId>& ids, Detail detail) {
  Table table({"self", "<", "", "", "", "probes", "waiting", "total", "", "calls", "", "mean",
               "longest", report.rowNoun()},
              2);
  table.dropIfNarrow({1, 10, 4, 5, 12, 11, 8, 6});
  for (const FunctionId id : ids) {
    table.add(timedCells(report, id, detail), report.nameAndPlace(id));
  }
  table.print(report);
}

// An estimate is known as well as the paths that it comes from.
Count instructionCount(const Function& function, const Summary& summary, double instructions) {
  const bool is_estimate =
      function.isStandIn() ? summary.has_estimates : function.calls.estimated();
  if (!is_estimate) return {wholeNumber(instructions)};
  Count runs;
  for (const Variant& variant : function.variants) {
    for (const PathCount& path : variant.counts.paths) runs += variant.counts.ofPath(path);
  }
  if (function.isStandIn()) runs = function.calls;
  return {wholeNumber(instructions), Certainty::kEstimate,
          runs.error.times(fraction(instructions, runs.value))};
}

void printCounted(Report& report, const std::vector<FunctionId>& ids) {
  const Profile& profile = report.profile();
  double all = 0;
  for (const Function& function : profile.functions) {
    if (!function.isStandIn()) all += instructionsRun(function, profile);
  }
  Table table({"", "instructions", "calls", "paths", report.rowNoun()}, 2);
  for (const FunctionId id : ids) {
    const Function& function = profile.functions[id];
    const double instructions = instructionsRun(function, profile);
    const bool has_graph = !function.variants.empty() || function.isStandIn();
    const Count count = instructionCount(function, profile.summary, instructions);
    table.add({has_graph ? formatPercent(fraction(instructions, all)) : "-",
               has_graph ? report.count(count) : "-", report.calls(id), pathsRun(function)},
              report.nameAndPlace(id));
  }
  table.print(report);
}

std::string describeOrder(const Report& report) {
  const SortKey key = report.options().sort.value_or(SortKey::kSelf);
  if (key == SortKey::kCalls) return "by calls";
  if (!report.profile().summary.has_times) return "by the IR instructions that they ran";
  return absl::StrCat("by ", key == SortKey::kSelf ? "self " : "total ", report.clockName(),
                      " time");
}

// Removes [pathprof] from a ranking, and returns it if it was there.
std::optional<FunctionId> takeOverhead(const Profile& profile, std::vector<FunctionId>& ids) {
  const auto found =
      std::ranges::find_if(ids, [&](FunctionId id) { return profile.functions[id].isOverhead(); });
  if (found == ids.end()) return std::nullopt;
  const FunctionId id = *found;
  ids.erase(found);
  return id;
}

// Returns how many the limit left out. [pathprof] is not the program's, so it is not ranked or
// counted, and comes last.
size_t printFunctions(Report& report, size_t limit, Detail detail) {
  const ViewOptions& options = report.options();
  std::vector<FunctionId> ids =
      rankFunctions(report.profile(), options, SortKey::kSelf,
                    options.filtered() ? NeverRan::kKeep : NeverRan::kLeaveOut);
  const std::optional<FunctionId> overhead = takeOverhead(report.profile(), ids);
  const size_t all = ids.size();
  if (detail == Detail::kBrief && !options.filtered()) {
    std::erase_if(ids, [&](FunctionId id) {
      const Function& function = report.profile().functions[id];
      return !function.timed && !function.calls.known();
    });
  }
  ids.resize(std::min(ids.size(), limit));
  report.heading(report.isGrouped() ? "Functions by " + report.rowNoun() : "Functions",
                 describeOrder(report) + ofAll(ids.size(), all));
  const size_t left_out = all - ids.size();
  if (overhead) ids.push_back(*overhead);
  if (ids.empty()) report.none("profiled function", "ran");
  if (report.profile().summary.has_times) {
    printTimed(report, ids, detail);
  } else {
    printCounted(report, ids);
  }
  return left_out;
}

void printSkipped(Report& report) {
  const std::vector<Function>& functions = report.profile().functions;
  bool first = true;
  for (FunctionId id = 0; id < functions.size(); ++id) {
    if (functions[id].skipped.empty() || !report.options().selects(id)) continue;
    if (std::exchange(first, false)) report.heading("Not instrumented");
    report.line({"  ", report.name(id), ": ", functions[id].skipped});
  }
}

}  // namespace

void printTopFunctions(Report& report, size_t limit) {
  printFunctions(report, limit, Detail::kBrief);
}

void printFlat(Report& report) {
  report.more(printFunctions(report, report.options().top.value_or(kNoLimit), Detail::kFull),
              report.isGrouped() ? "group" : "function");
  printSkipped(report);
}

}  // namespace pathprof
