#include "tools/model/context_times.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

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

// The target of a call belongs to the unit that made the call.
std::vector<bool> findLightContexts(const Recording& recording, const RecordedThread& thread) {
  std::vector<bool> is_light(thread.contexts.size());
  for (size_t i = 1; i < is_light.size(); ++i) {
    const RecordedContext& context = thread.contexts[i];
    is_light[i] = context.kind == Context::FRAME
                      ? recording.modules[context.module].description->has_estimates()
                      : is_light[context.parent];
  }
  return is_light;
}

void markSampledPools(const std::vector<bool>& is_light, std::vector<Pool>& pools) {
  for (size_t i = pools.size(); i-- > 1;) {
    pools[i].has_only_samples = is_light[i];
    pools[pools[i].parent].lends_by_samples |= is_light[i] || pools[i].lends_by_samples;
  }
}

// A function with no samples may still have had calls that were long, but shorter than a tick. So
// each function's error allows for one sample more, as far as the pools that it was in have room.
// The owners of pools may have lent that much more.
void allowForUnsampledTime(double tick_ns, ContextTimes& thread) {
  struct Room {
    absl::flat_hash_set<double> pools;  // Each is known by its size.
    double ns = 0;
    std::pair<double, uint32_t> largest;  // And the context that was in it, which gets the error.
  };
  absl::flat_hash_map<FunctionId, Room> rooms;
  for (uint32_t i = 0; i < thread.times.size(); ++i) {
    const double pool_ns = std::max(thread.times[i].source_ns, thread.times[i].lending_ns);
    if (pool_ns == 0) continue;
    Room& room = rooms[thread.functions[i]];
    if (room.pools.insert(pool_ns).second) room.ns += pool_ns;
    room.largest = std::max(room.largest, {pool_ns, i});
  }
  for (const auto& [function, room] : rooms) {
    const double deviation = tick_ns > 0 ? std::min(tick_ns, room.ns / 2) : room.ns / 2;
    thread.times[room.largest.second].self.variance += deviation * deviation;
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
    all[i].is_light = findLightContexts(recording, *threads[i]);
    pools[i] = poolsOf(*threads[i], clock_cost_ns);
    markSampledPools(all[i].is_light, pools[i]);
    if (!threads[i]->isOfFirstFormat()) pace.add(pools[i], all[i].functions);
  }

  const ProbeCosts costs(recording, clock_cost_ns);
  for (size_t i = 0; i < threads.size(); ++i) {
    const bool is_current = !threads[i]->isOfFirstFormat();
    if (is_current) pace.correct(pools[i], all[i].functions);
    all[i].times = splitTime(pools[i]);
    all[i].probes_ns = costs.of(*threads[i]);
    if (!is_current) continue;
    allowForUnsampledTime(tick_ns, all[i]);
    all[i].unseen_call_ns = tick_ns > 0 ? saturatingMultiply(tick_ns, 2) : UINT64_MAX;
  }
  return all;
}

}  // namespace pathprof
