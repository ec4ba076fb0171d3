#include "tools/model/pools.h"

#include <algorithm>
#include <span>
#include <utility>

#include "tools/model/figures.h"

namespace pathprof {
namespace {

// Calls that are longer than this stay clocked, whatever the mean of the clocked ones is.
constexpr double kLongestUnclockedNs = 2000;

Pool poolAsRecorded(const RecordedContext& context) {
  const uint64_t setup_ns = std::min(context.setup_ns, context.clocked_ns);
  Pool pool;
  pool.parent = context.parent;
  pool.ns = context.clocked_ns - setup_ns;
  pool.waiting_ns = context.shared_off_cpu_ns;
  pool.own_ticks = context.own_ticks;
  pool.lent_ticks = context.lent_ticks;
  pool.ticks = context.ticks;
  pool.measured_ns = saturatingAdd(context.stalled_ns, setup_ns);
  pool.off_cpu_ns = context.off_cpu_ns;
  return pool;
}

// Says for each context whether its pool must be poured. The leaky descendants of a frame are
// poured together, if any call among them, or from them, was not clocked.
std::vector<bool> findPoolsToPour(std::span<const RecordedContext> contexts) {
  std::vector<uint32_t> holder(contexts.size());
  std::vector<bool> holds_short_calls(contexts.size());
  for (uint32_t i = 1; i < contexts.size(); ++i) {
    const RecordedContext& context = contexts[i];
    holder[i] = context.leaky != 0 ? holder[context.parent] : i;
    if (context.calls > context.clocked_calls || context.ticks > 0) {
      holds_short_calls[holder[context.parent]] = true;
    }
  }
  std::vector<bool> poured(contexts.size());
  for (uint32_t i = 1; i < contexts.size(); ++i) {
    poured[i] = holder[i] != i && holds_short_calls[holder[i]];
  }
  return poured;
}

void pour(Pool& pool, Pool& parent) {
  const double samples = pool.own_ticks + pool.lent_ticks;
  addTo(parent.ns, std::exchange(pool.ns, 0));
  addTo(parent.waiting_ns, std::exchange(pool.waiting_ns, 0));
  parent.lent_ticks += samples;
  pool.ticks += pool.own_ticks;
  pool.own_ticks = pool.lent_ticks = pool.owned_share = 0;
}

}  // namespace

std::vector<Pool> poolsOf(const RecordedThread& thread, uint32_t clock_cost_ns) {
  const std::span<const RecordedContext> contexts = thread.contexts;
  std::vector<Pool> pools(contexts.size());
  std::ranges::transform(contexts, pools.begin(), poolAsRecorded);
  const std::vector<bool> poured = findPoolsToPour(contexts);

  std::vector<double> expected_below(contexts.size()), clocked_below(contexts.size());
  for (size_t i = contexts.size(); i-- > 0;) {
    const RecordedContext& context = contexts[i];
    Pool& pool = pools[i];
    const double recorded_ns = poolAsRecorded(context).ns;
    // A frame that an earlier run entered has time and no calls.
    const double clocked = std::max<double>(context.clocked_calls, recorded_ns > 0 ? 1 : 0);
    const double unclocked = std::max(0.0, context.calls - clocked);
    const bool has_pool = clocked > 0 || thread.isOfFirstFormat();
    pool.owned_share = has_pool ? 1 - fraction(unclocked, clocked + unclocked) : 0;

    const double lent_ns = expected_below[i] * pool.owned_share;
    const double own_ns = recorded_ns - lent_ns - (clocked + clocked_below[i]) * clock_cost_ns;
    pool.expected_ns = unclocked * std::clamp(fraction(own_ns, clocked), 1.0, kLongestUnclockedNs);
    if (i == 0) break;
    clocked_below[context.parent] += context.clocked_calls;
    expected_below[context.parent] += pool.expected_ns + expected_below[i] - lent_ns;
    if (!poured[i]) continue;
    pool.expected_ns += std::max(own_ns, clocked * clock_cost_ns);
    pour(pool, pools[context.parent]);
  }
  return pools;
}

}  // namespace pathprof
