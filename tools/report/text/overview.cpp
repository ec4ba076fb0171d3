// The summary that heads every report, the default screen, and the order of the views.
#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>

#include "tools/base/text.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr size_t kOverviewFunctions = 12;
constexpr size_t kOverviewPaths = 3;

std::string describeRuns(const Summary& summary) {
  std::vector<std::string> facts{counted(summary.runs, "run")};
  if (summary.threads > 0) facts.push_back(counted(summary.threads, "thread"));
  if (summary.hosts.size() > 1) facts.push_back("on " + absl::StrJoin(summary.hosts, " "));
  if (!summary.endings.empty()) facts.push_back(absl::StrJoin(summary.endings, " or "));
  if (!summary.modes.empty()) facts.push_back("mode " + absl::StrJoin(summary.modes, " and "));
  if (summary.start_unix_ns > 0) {
    const absl::Time start = absl::FromUnixSeconds(summary.start_unix_ns / 1'000'000'000);
    facts.push_back(absl::FormatTime("started %Y-%m-%d %H:%M:%S", start, absl::LocalTimeZone()));
  }
  return absl::StrJoin(facts, ", ");
}

void addFigure(Text& text, std::string_view label, const Span& figure,
               const std::string& remark = "") {
  text.emplace_back(std::string(label) + " ", Style::kFaint);
  text.emplace_back(figure.text, Style::kBold);
  text.emplace_back(remark.empty() ? "   " : " (" + remark + ")   ");
}

void printFigures(Report& report, Text& text) {
  text.back().text.resize(text.back().text.size() - 3);
  report.line(text);
  text.clear();
}

}  // namespace

void printSummary(Report& report) {
  const Summary& summary = report.profile().summary;
  for (const std::string& command : summary.commands) report.line({{command, Style::kBold}});
  report.paragraph(describeRuns(summary), Style::kFaint);
  report.gap();

  const auto of_wall = [&](uint64_t ns) { return formatPercent(fraction(ns, summary.wall_ns)); };
  Text text;
  if (summary.has_times) {
    const uint64_t waiting_ns = excess(summary.wall_ns, summary.cpu_ns);
    addFigure(text, "wall", formatDuration(summary.wall_ns),
              summary.threads > 1 ? "all threads" : "");
    addFigure(text, "CPU", formatDuration(summary.cpu_ns), of_wall(summary.cpu_ns));
    addFigure(text, "waiting", formatDuration(waiting_ns), of_wall(waiting_ns));
    printFigures(report, text);
    addFigure(text, "outside profiled code", formatDuration(summary.outside_ns),
              of_wall(summary.outside_ns));
  } else {
    addFigure(text, "elapsed", formatDuration(summary.elapsed_ns));
    if (summary.cpu_ns > 0) addFigure(text, "CPU", formatDuration(summary.cpu_ns));
  }
  addFigure(text, "estimated overhead", formatDuration(summary.overhead_ns),
            summary.has_times ? of_wall(summary.overhead_ns) : "");
  printFigures(report, text);
  if (summary.has_times && summary.threads > 1)
    addFigure(text, "elapsed", formatDuration(summary.elapsed_ns));
  addFigure(text, "calls", withCommas(summary.calls));
  if (summary.has_paths) addFigure(text, "distinct paths", withCommas(summary.paths_run));
  if (summary.sampled_ns > 0) addFigure(text, "samples", withCommas(summary.samples));
  printFigures(report, text);
}

void printOverview(Report& report) {
  const Summary& summary = report.profile().summary;
  const ViewOptions& options = report.options();
  printTopFunctions(report, options.top.value_or(kOverviewFunctions));
  if (summary.has_times) options.filtered() ? printCallGraph(report) : printHeaviestStack(report);
  if (summary.has_paths) printTopPaths(report, options.top.value_or(kOverviewPaths));
}

void printReport(Report& report) {
  const ViewOptions& options = report.options();
  const Summary& summary = report.profile().summary;
  const std::pair<bool, void (*)(Report&)> views[] = {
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
  const bool overview = std::ranges::none_of(views, [](const auto& view) { return view.first; });

  printSummary(report);
  if (overview) printOverview(report);
  for (const auto& [wanted, print] : views) {
    if (wanted) print(report);
  }
  report.gap();
  report.printLegend();
  if ((options.paths || options.loops || options.branches) &&
      report.paths().decisions.hasLeftOutAny()) {
    report.paragraph("Decisions in system headers are left out; --system=show has them",
                     Style::kFaint);
  }
  if (report.paths().source.hasMissedAny()) {
    report.paragraph("Sources that are missing or have changed are not quoted; see --source-map",
                     Style::kFaint);
  }
  for (const std::string& note : summary.notes) report.paragraph("note: " + note);
  if (!overview) return;
  if (summary.threads > 1 && options.clock == Clock::kWall &&
      summary.cpu_ns < summary.wall_ns / 2) {
    report.paragraph(
        "note: Threads spent most of their time waiting. --sort=cpu ranks by work done.");
  }
  report.paragraph(
      absl::StrCat("More: --flat", summary.has_times ? " --tree --callgraph --threads" : "",
                   summary.has_paths ? " --paths" : "",
                   summary.has_graphs ? " --loops --branches" : "",
                   summary.has_lines ? " --lines --annotate" : "", " --html=FILE"),
      Style::kFaint);
}

}  // namespace pathprof
