#include "tools/model/context_times.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

#include "tools/model/probe_costs.h"
#include "tools/model/short_call_pace.h"
#include "tools/model/summary.h"

namespace pathprof {
namespace {

using proto::Context;
using proto::Slot;

FunctionId functionOf(const Profile& profile, FunctionIndex& index,
                      const RecordedContext& context) {
  if (context.kind == Context::OVERFLOW) return index.overflow();
  if (context.kind == Context::LIBRARY_TARGET) return index.callee(kNone, context.target);
  if (context.kind != Context::FRAME) return kNone;
  const Unit& unit = profile.units[context.module];
  const Slot& slot = unit.description->bodies(context.body).slots(context.slot);
  if (slot.kind() == Slot::EXTERNAL) return index.callee(context.module, slot.callee());
  return unit.functions[slot.function()];
}

uint64_t tickNs(const Recording& recording) {
  uint64_t tick_ns = 0;
  for (const RunSummary& build : recording.builds) tick_ns = std::max(tick_ns, build.tick_ns);
  return tick_ns;
}

// A function with no samples may still have had calls that were long, but shorter than a tick. So
// each function's error allows for one sample more, as far as the largest pool that it was in has
// room. The owners of pools may have lent that much more.
void allowForUnsampledTime(std::span<const Pool> pools, double tick_ns, ContextTimes& thread) {
  absl::flat_hash_map<FunctionId, std::pair<double, uint32_t>> largest;
  for (uint32_t i = 0; i < pools.size(); ++i) {
    const double source_ns = std::max(thread.times[i].source_ns, thread.times[i].lending_ns);
    if (source_ns == 0) continue;
    auto& entry = largest[thread.functions[i]];
    entry = std::max(entry, {source_ns, i});
  }
  for (const auto& [function, entry] : largest) {
    const auto [source_ns, context] = entry;
    const double deviation = tick_ns > 0 ? std::min(tick_ns, source_ns / 2) : source_ns / 2;
    thread.times[context].self.variance += deviation * deviation;
  }
}

}  // namespace

std::vector<ContextTimes> timeContexts(const Profile& profile, FunctionIndex& index,
                                       std::span<const RecordedThread* const> threads) {
  const Recording& recording = *profile.recording;
  const uint32_t clock_cost_ns = clockCostNs(recording);
  const uint64_t tick_ns = tickNs(recording);
  std::vector<ContextTimes> all(threads.size());
  std::vector<std::vector<Pool>> pools(threads.size());
  ShortCallPace pace(tick_ns);
  for (size_t i = 0; i < threads.size(); ++i) {
    for (const RecordedContext& context : threads[i]->contexts) {
      all[i].functions.push_back(functionOf(profile, index, context));
    }
    pools[i] = poolsOf(*threads[i], clock_cost_ns);
    if (!threads[i]->isOfFirstFormat()) pace.add(pools[i], all[i].functions);
  }

  const ProbeCosts costs(recording, clock_cost_ns);
  for (size_t i = 0; i < threads.size(); ++i) {
    const bool is_current = !threads[i]->isOfFirstFormat();
    if (is_current) pace.correct(pools[i], all[i].functions);
    all[i].times = splitTime(pools[i]);
    all[i].probes_ns = costs.of(*threads[i]);
    if (!is_current) continue;
    allowForUnsampledTime(pools[i], tick_ns, all[i]);
    all[i].unseen_call_ns = tick_ns > 0 ? saturatingMultiply(tick_ns, 2) : UINT64_MAX;
  }
  return all;
}

}  // namespace pathprof
