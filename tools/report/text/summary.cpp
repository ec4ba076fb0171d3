// What heads every report: what ran, how it was built, its totals, and what was left out of them.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>

#include "tools/base/text.h"
#include "tools/report/text/views.h"
#include "tools/shape/shape.h"
#include "tools/timeline/time_span.h"

namespace pathprof {
namespace {

std::string describeRuns(const Summary& summary) {
  std::vector<std::string> facts{counted(summary.runs, "run")};
  if (summary.threads > 0) facts.push_back(counted(summary.threads, "thread"));
  if (summary.hosts.size() > 1) facts.push_back("on " + absl::StrJoin(summary.hosts, " "));
  if (!summary.endings.empty()) facts.push_back(absl::StrJoin(summary.endings, " or "));
  if (!summary.modes.empty()) facts.push_back("mode " + absl::StrJoin(summary.modes, " and "));
  if (!summary.compilers.empty()) facts.push_back(absl::StrJoin(summary.compilers, " and "));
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

void printTotals(Report& report) {
  const Summary& summary = report.profile().summary;
  const auto of_wall = [&](uint64_t ns) { return formatPercent(fraction(ns, summary.wall_ns)); };
  Text text;
  if (summary.has_times) {
    const uint64_t waiting_ns = excess(summary.wall_ns, summary.cpu_ns);
    const char* threads = report.profile().is_partial ? "summed over threads" : "all threads";
    addFigure(text, "wall", formatDuration(summary.wall_ns), summary.threads > 1 ? threads : "");
    addFigure(text, "CPU", formatDuration(summary.cpu_ns), of_wall(summary.cpu_ns));
    addFigure(text, "waiting", formatDuration(waiting_ns), of_wall(waiting_ns));
    printFigures(report, text);
    addFigure(text, "outside profiled code", formatDuration(summary.outside_ns),
              of_wall(summary.outside_ns));
  } else {
    addFigure(text, "elapsed", formatDuration(summary.elapsed_ns));
    if (summary.cpu_ns > 0) addFigure(text, "CPU", formatDuration(summary.cpu_ns));
  }
  const bool has_counts = !report.profile().span;
  if (has_counts && !summary.is_all_light) {
    addFigure(text, "estimated overhead", formatDuration(summary.overhead_ns),
              summary.has_times ? of_wall(summary.overhead_ns) : "");
  }
  printFigures(report, text);
  if (summary.has_times && summary.threads > 1)
    addFigure(text, "elapsed", formatDuration(summary.elapsed_ns));
  addFigure(text, has_counts ? "calls" : "traced calls", report.count(summary.calls),
            formatError(summary.calls));
  if (summary.has_paths) {
    addFigure(text, summary.has_estimates ? "distinct paths seen" : "distinct paths",
              withCommas(summary.paths_run));
  }
  if (summary.sampled_ns > 0) addFigure(text, "samples", withCommas(summary.samples));
  printFigures(report, text);
}

}  // namespace

void printSummary(Report& report) {
  const Summary& summary = report.profile().summary;
  for (const std::string& command : summary.commands) report.line({{command, Style::kBold}});
  report.paragraph(describeRuns(summary), Style::kFaint);
  if (summary.runs > 1) {
    report.paragraph(absl::StrCat("Every figure is the sum of ", counted(summary.runs, "run"),
                                  ", and the command is the last one's. --runs lists them."),
                     Style::kWarm);
  }
  if (const std::optional<ChosenSpan>& span = report.profile().span) {
    report.paragraph(absl::StrCat("Only the time from ",
                                  describeSpan({span->begin_ns, span->end_ns}), " is shown."),
                     Style::kWarm);
  }
  for (const std::string& step : describeShape(report.profile())) {
    report.paragraph(step, Style::kWarm);
  }
  report.gap();
  printTotals(report);
}

}  // namespace pathprof
