// A percentile in the tail rests on few calls, and two runs of one build differ in it. Of n calls,
// the number below the true percentile q is binomial. So the calls whose ranks lie two standard
// deviations either side of n * q bound it, whatever the shape of the histogram.
#include "tools/compare/latency_change.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/format/latency_buckets.h"
#include "tools/latency/latencies.h"

namespace pathprof {
namespace {

// The machine is never in quite the same state twice, and one preemption can be the longest call.
constexpr double kNoiseOfAPercentile = 0.1;
constexpr double kNoiseOfTheLongest = 0.5;

// How far above the measured percentile the true one may be, or with `direction` -1 below it.
double marginNs(const Histogram& histogram, uint32_t permille, double direction) {
  const double share = permille / 1000.0;
  const double ranks = std::ceil(2 * std::sqrt(histogram.calls() * share * (1 - share)));
  const double ns = histogram.percentileNs(permille);
  const uint64_t rank = wholeNumber(histogram.rankOf(permille) + direction * ranks);
  const double half_bucket = permille < 1000 ? ns / (2 * kBucketsPerOctave) : 0;
  return std::abs(histogram.nsOfRank(rank) - ns) + half_bucket;
}

std::map<FunctionId, Histogram> histogramsOf(const Profile& profile) {
  std::map<FunctionId, Histogram> histograms;
  for (const FunctionLatency& each : latenciesOf(profile))
    histograms[each.function] = each.histogram;
  return histograms;
}

}  // namespace

const LatencyFigure* asLatency(Change Figures::* figure) {
  const auto* found = std::ranges::find(kLatencyFigures, figure, &LatencyFigure::figure);
  return found != std::end(kLatencyFigures) ? found : nullptr;
}

void compareLatencies(const Profile& before, const Profile& after, Comparison& comparison) {
  const std::map<FunctionId, Histogram> older = histogramsOf(before);
  const std::map<FunctionId, Histogram> newer = histogramsOf(after);
  for (FunctionChange& function : comparison.functions) {
    const auto was = older.find(function.before);
    const auto is = newer.find(function.after);
    for (const LatencyFigure& each : kLatencyFigures) {
      Change& change = function.figures.*each.figure;
      if (was != older.end()) change.before = was->second.percentileNs(each.permille);
      if (is != newer.end()) change.after = is->second.percentileNs(each.permille);
      if (!change.known()) continue;
      const double direction = change.delta() > 0 ? 1 : -1;
      change.error = marginNs(was->second, each.permille, direction) +
                     marginNs(is->second, each.permille, -direction);
      change.noise = change.error +
                     (each.figure == &Figures::max_ns ? kNoiseOfTheLongest : kNoiseOfAPercentile) *
                         std::max(*change.before, *change.after);
    }
  }
}

}  // namespace pathprof
