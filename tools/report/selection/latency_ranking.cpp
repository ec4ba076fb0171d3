#include "tools/report/selection/latency_ranking.h"

#include <algorithm>

namespace pathprof {

std::vector<FunctionLatency> rankLatencies(const Profile& profile, const ViewOptions& options) {
  std::vector<FunctionLatency> latencies = latenciesOf(profile);
  std::erase_if(latencies,
                [&](const FunctionLatency& each) { return !options.selects(each.function); });
  if (options.sort == SortKey::kCalls) {
    std::ranges::stable_sort(latencies, {},
                             [](const FunctionLatency& each) { return ~each.histogram.calls(); });
  }
  return latencies;
}

}  // namespace pathprof
