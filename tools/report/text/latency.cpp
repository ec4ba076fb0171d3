// --latency: the percentiles and the histogram of each function that PATHPROF_CLOCK chose.
#include <algorithm>
#include <cmath>

#include "tools/base/first.h"
#include "tools/base/text.h"
#include "tools/report/selection/latency_ranking.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr size_t kDefaultLatencies = 30;
constexpr size_t kDefaultHistograms = 5;
constexpr size_t kMostBars = 16;
constexpr double kLongestBar = 30;

void printPercentiles(Report& report, std::span<const FunctionLatency> latencies) {
  Table table({"calls", "median", "90%", "99%", "99.9%", "longest", "total", "function"}, 2);
  table.dropIfNarrow({6, 2});
  for (const FunctionLatency& latency : latencies) {
    const Histogram& histogram = latency.histogram;
    std::vector<Span> cells = {withCommas(histogram.calls())};
    for (const Percentile& each : kPercentiles) {
      cells.emplace_back(formatDuration(histogram.percentileNs(each.permille)));
    }
    cells.emplace_back(formatDuration(histogram.longestNs()));
    cells.emplace_back(formatDuration(histogram.totalNs()), Style::kFaint);
    table.add(std::move(cells), report.nameAndPlace(latency.function));
  }
  table.print(report);
}

// On a linear scale the tail, which is what matters, would have no bars at all.
std::string logarithmicBar(uint64_t calls, uint64_t most) {
  std::string bar;
  const double length = kLongestBar * fraction(std::log1p(calls), std::log1p(most));
  for (int i = 0; i < std::ceil(length); ++i) bar += "█";
  return bar;
}

void printHistogram(Report& report, const FunctionLatency& latency) {
  const std::vector<Histogram::Bar> bars = latency.histogram.bars(kMostBars);
  const uint64_t most = std::ranges::max(bars, {}, &Histogram::Bar::calls).calls;
  report.gap();
  report.line(Text{"  "} + report.nameAndPlace(latency.function));

  Table table({"from", "to", "calls", "so far", "calls, on a logarithmic scale"}, 4);
  uint64_t so_far = 0;
  for (size_t i = 0; i < bars.size(); ++i) {
    const uint64_t from_ns = bars[i].from_ns;
    while (bars[i].calls == 0 && i + 1 < bars.size() && bars[i + 1].calls == 0) ++i;
    addTo(so_far, bars[i].calls);
    const Style style = bars[i].calls == 0 ? Style::kFaint : Style::kPlain;
    table.add({{formatDuration(from_ns), style},
               {formatDuration(bars[i].to_ns), style},
               {withCommas(bars[i].calls), style},
               {formatPercent(fraction(so_far, latency.histogram.calls())), Style::kFaint}},
              {logarithmicBar(bars[i].calls, most)});
  }
  table.print(report);
}

}  // namespace

void printLatency(Report& report) {
  const ViewOptions& options = report.options();
  const std::vector<FunctionLatency> all = rankLatencies(report.profile(), options);
  const auto shown = firstOf(all, options.top.value_or(kDefaultLatencies));
  report.heading("Latency", "of every call, on the wall clock and with its callees");
  if (all.empty()) report.line({"  PATHPROF_CLOCK chose none of these functions."});
  printPercentiles(report, shown);
  report.more(all.size() - shown.size(), "function");

  const size_t drawn = std::min(shown.size(), options.top.value_or(kDefaultHistograms));
  for (const FunctionLatency& latency : shown.first(drawn)) printHistogram(report, latency);
  if (drawn < shown.size()) report.gap();
  report.more(shown.size() - drawn, "histogram");
}

void printTopLatencies(Report& report, size_t limit) {
  const std::vector<FunctionLatency> all = rankLatencies(report.profile(), report.options());
  if (all.empty()) return;
  const size_t shown = std::min(all.size(), limit);
  report.heading("Latency",
                 "of every call" + ofAll(shown, all.size()) + "; --slowest explains the slow ones");
  printPercentiles(report, std::span(all).first(shown));
}

}  // namespace pathprof
