// --loops: each loop's entries, trips and time, and its commonest ways round and out.
#include <algorithm>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/paths/loop_ways.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr size_t kDefaultLoops = 15;

void printLoopHeading(Report& report, const SourceLoop& loop) {
  PathModel& model = report.paths();
  const Decision& name = model.decisions.decision(loop.name);
  const std::string question = model.wording.question(loop.name);
  const std::string place = model.wording.place(loop.name, kNone);
  report.line({"  ",
               {question, Style::kBold},
               question.empty() ? "" : "  ",
               place,
               {place.empty() ? "in " : "  in ", Style::kFaint},
               report.name(name.function)});

  Text text{"    "};
  if (loop.ns >= 1)
    text.insert(text.end(), {report.estimate(loop.ns), " (", report.percent(loop.ns), "), "});
  text.push_back(report.marked(describeCounts(loop)));
  report.line(text);
}

void printHistogram(Report& report, const SourceLoop& loop) {
  const uint64_t runs = loop.runsMeasured();
  Table table({"trips", "runs", "", ""}, 4);
  for (const SourceLoop::Bucket& bucket : loop.histogram()) {
    table.add(
        {bucket.name(), withCommas(bucket.count), formatPercent(fraction(bucket.count, runs))}, {});
  }
  table.print(report);
  if (runs >= loop.entries.value) return;
  report.line(
      {{absl::StrCat("    The lengths leave out ", counted(loop.entries.value - runs, "run"),
                     " that did not end, ended by an exception, or had no PATHPROF_DETAIL."),
        Style::kFaint}});
}

void printWays(Report& report, const SourceLoop& loop) {
  Table table({"<", "", ""}, 4);
  std::optional<bool> leaves;
  for (const ToldWay& way : commonWays(report.paths(), loop)) {
    const bool is_first = std::exchange(leaves, way.leaves) != way.leaves;
    table.add({{!is_first    ? ""
                : way.leaves ? "out"
                             : "round",
                Style::kFaint},
               report.marked(way.marked_share)},
              {way.text});
  }
  table.print(report);
}

}  // namespace

void printLoops(Report& report) {
  const ViewOptions& options = report.options();
  std::vector<SourceLoop> loops = rankLoops(report.paths(), options);
  const size_t shown = std::min(loops.size(), options.top.value_or(kDefaultLoops));
  report.heading("Loops", options.sort == SortKey::kCalls ? "by trips"
                          : report.profile().summary.has_times
                              ? "by estimated " + report.clockName() +
                                    " time, with their calls and inner loops"
                              : "by the IR instructions that they ran");
  if (loops.empty()) report.none("loop", "ran");
  for (const SourceLoop& loop : std::span(loops).first(shown)) {
    report.gap();
    printLoopHeading(report, loop);
    if (loop.has_lengths) printHistogram(report, loop);
    printWays(report, loop);
  }
  report.gap();
  report.more(loops.size() - shown, "loop");
}

}  // namespace pathprof
