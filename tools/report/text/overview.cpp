// The default screen, the order of the views, and what follows them.
#include <absl/strings/str_cat.h>

#include "tools/latency/latencies.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr size_t kOverviewFunctions = 10;
constexpr size_t kOverviewRows = 5;
constexpr size_t kOverviewPaths = 3;

// A note on counts has no place under a table of times, nor one on times under a table of counts.
bool bearsOnViews(const Note& note, const ViewOptions& options) {
  if (options.isOverview() || note.topic == Note::Topic::kEverything) return true;
  const bool has_both = options.paths || options.loops || options.lines || options.annotate;
  if (note.topic == Note::Topic::kCodeCounts) return has_both || options.branches || options.edges;
  return has_both || options.flat || options.tree || options.bottom_up || options.callgraph ||
         options.threads;
}

void printRemarks(Report& report) {
  const ViewOptions& options = report.options();
  report.gap();
  report.printLegend();
  if (report.hasFolded() || report.paths().decisions.hasLeftOutAny()) {
    report.paragraph(
        "What ran in system headers is charged to the calls into them; --system=show has it all",
        Style::kFaint);
  }
  if (report.paths().source.hasMissedAny()) {
    report.paragraph("Sources that are missing or have changed are not quoted; see --source-map",
                     Style::kFaint);
  }
  for (const Note& note : report.profile().summary.notes) {
    if (!bearsOnViews(note, options)) continue;
    report.paragraph("note: " + (options.showsWork() && note.topic == Note::Topic::kTimes
                                     ? note.text
                                     : note.whole()));
  }
  if (!options.isOverview() && !options.latency && !options.slowest) return;
  for (const std::string& note : latencyNotes(report.profile())) report.paragraph("note: " + note);
}

}  // namespace

void printOverview(Report& report) {
  const Summary& summary = report.profile().summary;
  const ViewOptions& options = report.options();
  const bool of_code = !report.isGrouped();
  const size_t rows = options.top.value_or(kOverviewRows);
  printTopLatencies(report, rows);
  if (summary.has_times && options.showsWork()) {
    printWork(report, options.top.value_or(kOverviewFunctions));
    printLibraryWork(report, rows);
    if (summary.has_lines && summary.has_graphs && of_code) printTopLines(report, rows);
    printBusyThreads(report, rows);
    printWaiting(report, rows);
  } else {
    printTopFunctions(report, options.top.value_or(kOverviewFunctions));
  }
  if (summary.has_times) options.filtered() ? printCallGraph(report) : printHeaviestStack(report);
  if (summary.has_paths && of_code) printTopPaths(report, options.top.value_or(kOverviewPaths));
}

void printReport(Report& report) {
  const ViewOptions& options = report.options();
  const Summary& summary = report.profile().summary;
  const std::pair<bool, void (*)(Report&)> views[] = {
      {options.isOverview(), printOverview},
      {options.latency, printLatency},
      {options.slowest, printSlowest},
      {options.locks, printLocks},
      {options.threads, printThreads},
      {options.flat, printFlat},
      {options.tree && !options.bottom_up, printTree},
      {options.bottom_up, printBottomUp},
      {options.callgraph, printCallGraph},
      {options.paths, printPaths},
      {options.loops, printLoops},
      {options.branches, printBranches},
      {options.edges, printEdges},
      {options.lines, printLines},
      {options.annotate, printAnnotatedSource}};

  printSummary(report);
  for (const auto& [wanted, print] : views) {
    if (wanted) print(report);
  }
  printRemarks(report);
  if (!options.isOverview()) return;
  report.paragraph(
      absl::StrCat(
          "More: --flat", summary.has_times ? " --tree --bottom-up --callgraph --threads" : "",
          summary.has_paths ? " --paths" : "", summary.has_graphs ? " --loops --branches" : "",
          summary.has_lines && !report.profile().span ? " --lines --annotate" : "",
          report.profile().recording->latencies.empty() ? "" : " --latency --slowest",
          report.profile().recording->lock_waits.empty() ? "" : " --locks", " --html=FILE"),
      Style::kFaint);
}

}  // namespace pathprof
