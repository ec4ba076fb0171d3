#include "tools/model/estimates.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "tools/sum/recording.h"

namespace pathprof {
namespace {

// With no burst at all, any number of events can have gone by.
constexpr double kWeightOfNoBurst = 0x1p64;

float deviationOf(uint64_t count, uint64_t low_variance, uint64_t high_variance) {
  const double variance = low_variance + 0x1p32 * high_variance;
  const double one_burst = fraction(variance, count);
  return static_cast<float>(std::min(std::hypot(std::sqrt(variance), one_burst), 0x1p64));
}

float deviationOfCounter(const RecordedModule& module, uint64_t counter) {
  const uint64_t counters = module.description->estimates().counters();
  if (counter >= counters) return 0;
  return deviationOf(module.counters[counter], module.counters[counters + counter],
                     module.counters[2 * counters + counter]);
}

float deviationOfKey(const RecordedModule& module, const KeyedCount& entry) {
  const auto place = [](const KeyedCount& each) { return std::pair(each.table, each.key); };
  const auto part = [&](uint32_t which) -> uint64_t {
    const std::pair wanted(entry.table + which * module.description->estimates().tables(),
                           entry.key);
    const auto found = std::ranges::lower_bound(module.keyed, wanted, {}, place);
    return found != module.keyed.end() && place(*found) == wanted ? found->count : 0;
  };
  return deviationOf(entry.count, part(1), part(2));
}

std::vector<PathCount> pathsSeen(const RecordedModule& module, const proto::Graph& graph) {
  std::vector<PathCount> paths;
  if (graph.paths() == 0) return paths;
  for (uint64_t number = 0; number < graph.array_paths(); ++number) {
    const uint64_t counter = graph.array_counter() + number;
    if (module.counters[counter] == 0) continue;
    paths.push_back({number, module.counters[counter], 0, deviationOfCounter(module, counter)});
  }
  if (!graph.has_table()) return paths;
  for (const KeyedCount& entry :
       std::ranges::equal_range(module.keyed, graph.table(), {}, &KeyedCount::table)) {
    paths.push_back({entry.key - 1, entry.count, 0, deviationOfKey(module, entry)});
  }
  return paths;
}

}  // namespace

Sampling samplingOf(const Recording& recording) {
  Sampling sampling;
  for (const RecordedModule& module : recording.modules) {
    if (!module.description->has_estimates()) continue;
    const uint32_t counter = module.description->estimates().bursts_counter();
    const uint64_t bursts = module.counters[counter];
    const double events = module.counters[counter + 1];
    ++sampling.units;
    addTo(sampling.bursts, bursts);
    sampling.events += events;
    sampling.weight = std::max(sampling.weight, fraction(events, bursts));
  }
  if (sampling.units > 0 && sampling.bursts == 0) sampling.weight = kWeightOfNoBurst;
  return sampling;
}

CopyCounts estimateCopy(const RecordedModule& module, uint32_t index, const Sampling& sampling) {
  const proto::Function& function = module.description->functions(index);
  const bool counted = function.entries() == proto::Function::ENTRIES_COUNTED;
  CopyCounts copy;
  double deviation = 0;
  if (function.has_graph()) {
    const proto::Graph& graph = function.graph();
    copy.graph = estimateGraph(graph, pathsSeen(module, graph), sampling.doubt());
    copy.entries = copy.graph.blocks[0];
    if (copy.graph.deviations) deviation = copy.graph.deviations->blocks[0];
  }
  if (counted) {
    copy.entries = module.counters[function.calls_counter()];
    deviation = deviationOfCounter(module, function.calls_counter());
  }
  if (function.entries() == proto::Function::ENTRIES_UNKNOWN) return copy;
  const uint64_t preinlined = uint64_t{function.calls_counter()} + 1;
  copy.calls = {
      saturatingAdd(copy.entries, module.counters[preinlined]),
      function.partial() ? Certainty::kEstimateOfPart : Certainty::kEstimate,
      errorOfEstimate(deviation + deviationOfCounter(module, preinlined), sampling.doubt())};
  return copy;
}

}  // namespace pathprof
