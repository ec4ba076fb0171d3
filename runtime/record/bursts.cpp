#include "runtime/record/bursts.h"

#include "runtime/arch/machine.h"
#include "runtime/base/lock_free.h"
#include "runtime/record/counters.h"
#include "runtime/record/nodes.h"
#include "runtime/record/this_thread.h"
#include "runtime/system/clock.h"
#include "runtime/system/settings.h"

namespace pathprof::rt {
namespace {

constexpr uint64_t kMillion = 1000000;
constexpr uint64_t kDefaultRate = kMillion / 100;

// What counting is taken to cost. Most of a burst's is for code and data that are not in the cache.
constexpr uint64_t kBurstNs = 600;
constexpr uint64_t kCountNs = 50;

// The weight is set anew at each tick, and once this much has been spent.
constexpr uint64_t kSpendingStepNs = 150000;

// A process counts everything at first, for this many steps. That is all of a short one.
int64_t free_steps = 20;

// From the top, a burst has its sign, its weight, a serial number and its trips.
constexpr unsigned kWeightShift = 40, kSerialShift = 12;
constexpr uint64_t kHeaviest = uint64_t{1} << 22;
constexpr uint64_t kSerialMask = (uint64_t{1} << (kWeightShift - kSerialShift)) - 1;

uint64_t rate() { return settings.rate_ppm != kRateUnset ? settings.rate_ppm : kDefaultRate; }

uint64_t weightOf(int64_t burst) { return burst >> kWeightShift & (2 * kHeaviest - 1); }

// Begins a block, after `skipped` more checks. Children of one fork must not pick alike.
void beginBlock(const Thread& thread, Bursts& bursts, uint32_t skipped) {
  if (bursts.weight == 0) bursts.weight = 1;
  bursts.random = mix(bursts.random, thread.started_ns | 1);
  const uint32_t weight = bursts.weight, pick = (mix(bursts.random, 0) >> 32) * weight >> 32;
  bursts.rest = weight - 1 - pick;
  light_thread.words.countdown = rate() != 0 ? static_cast<int32_t>(skipped + pick) : INT32_MAX;
  light_thread.has_block = true;
}

// `cpu_ns` is the thread's, or kNoCpuTime.
void setWeight(Bursts& bursts, uint64_t cpu_ns) {
  const uint64_t spent_ns = exchange(bursts.spent_ns, 0);
  const uint64_t now_ns = cpu_ns != kNoCpuTime ? cpu_ns : now();
  // The clock starts anew in a child, and in the next thread to have this memory.
  const uint64_t since_ns = exchange(bursts.since_ns, now_ns);
  const uint64_t passed_ns = now_ns >= since_ns ? now_ns - since_ns : now_ns;
  if (rate() == 0 || rate() == kMillion) return;
  if (load(free_steps) > 0 && (spent_ns < kSpendingStepNs || fetchAdd(free_steps, -1) > 0)) return;
  // With a step too much or too little spent, the program has begun another phase, of which the
  // past says nothing.
  bursts.idle_ns = spent_ns == 0 ? bursts.idle_ns + passed_ns : 0;
  if (spent_ns >= kSpendingStepNs || bursts.idle_ns / kMillion * rate() >= kSpendingStepNs) {
    bursts.full_cost_ns = bursts.cpu_ns = 0;
  }
  bursts.full_cost_ns += spent_ns * bursts.weight - bursts.full_cost_ns / 4;
  bursts.cpu_ns += passed_ns - bursts.cpu_ns / 4;
  const uint64_t weight = bursts.full_cost_ns / (bursts.cpu_ns * rate() / kMillion + 1) + 1;
  bursts.weight = weight < kHeaviest ? weight : kHeaviest;
}

uint64_t* countersAt(Thread& thread, const abi::LightUnit& light) {
  const uintptr_t counters = countersOf(thread, *light.unit);
  return counters != 0 ? reinterpret_cast<uint64_t*>(counters - abi::kCountersTag) : nullptr;
}

// Adds `amount` to what the burst has counted in `count`, and returns what that was before.
uint64_t addToPartial(Bursts& bursts, const uint64_t& count, uint64_t amount, int64_t burst) {
  constexpr unsigned kAddressBits = 48, kProbes = 4, kMask = (1U << Bursts::kPartialBits) - 1;
  const auto address = reinterpret_cast<uintptr_t>(&count);
  const uint64_t key = address | static_cast<uint64_t>(burst) >> kSerialShift << kAddressBits;
  const uint64_t first = address * abi::kKeySpread >> (64 - Bursts::kPartialBits);
  Bursts::Partial* partial = nullptr;
  for (unsigned probe = 0; probe < kProbes; probe++) {
    partial = &bursts.partials[(first + probe) & kMask];
    if (partial->key == key) return (partial->amount += amount) - amount;
    if ((partial->key ^ key) >> kAddressBits != 0) break;
  }
  *partial = {key, amount};
  return 0;
}

// `place(1)` and `place(2)` are the parts of a count's variance. Each may be null.
template <typename Place>
void addVariance(__uint128_t variance, Place place) {
  if (variance == 0) return;
  if (uint64_t* low = place(1)) addTo(*low, static_cast<uint32_t>(variance));
  constexpr uint64_t kGreatest = uint64_t{1} << 56;
  if (uint64_t* high = variance >> 32 != 0 ? place(2) : nullptr) {
    addTo(*high, variance >> 32 < kGreatest ? static_cast<uint64_t>(variance >> 32) : kGreatest);
  }
}

// Likewise, and `place(0)` is the count.
template <typename Place>
void addEstimate(Bursts& bursts, uint64_t amount, int64_t burst, Place place) {
  bursts.spent_ns += kCountNs;
  uint64_t* count = amount != 0 ? place(0) : nullptr;
  if (count == nullptr) return;
  const uint64_t weight = weightOf(burst);
  addTo(*count, weight * amount);
  if (weight == 1) return;
  const uint64_t before = addToPartial(bursts, *count, amount, burst);
  addVariance(__uint128_t{weight * (weight - 1)} * amount * (2 * before + amount), place);
}

}  // namespace

int64_t passCheck(Thread& thread, Bursts& bursts, const abi::LightUnit& light,
                  uint64_t extra_trip_ns) {
  int32_t& countdown = light_thread.words.countdown;
  if (!light_thread.has_block) beginBlock(thread, bursts, 0);
  // An entry has counted down by itself, unless it came for a tick.
  if (countdown >= 0 && --countdown >= 0) return abi::kTrips;
  const uint64_t weight = bursts.weight;
  bursts.spent_ns += kBurstNs + extra_trip_ns * abi::kTrips;
  if (bursts.spent_ns >= kSpendingStepNs) setWeight(bursts, cpuTime(thread.tid));
  beginBlock(thread, bursts, bursts.rest);
  uint64_t* counters = rate() != 0 ? countersAt(thread, light) : nullptr;
  if (counters == nullptr) return abi::kTrips;
  uint64_t* tally = counters + light.bursts_counter;
  addTo(tally[0], 1);
  addTo(tally[1], weight);
  addVariance(__uint128_t{weight} * (weight - 1),
              [&](uint64_t part) { return &tally[1 + part * light.counters]; });
  return static_cast<int64_t>(uint64_t{1} << 63 | weight << kWeightShift |
                              (++bursts.serial & kSerialMask) << kSerialShift | abi::kTrips);
}

void reconsiderWeight(Thread& thread, Bursts& bursts) {
  // The sample has just read it.
  setWeight(bursts, thread.cpu_ns);
  beginBlock(thread, bursts, 0);
}

void countExactly(Thread& thread, const abi::LightUnit& light, uint64_t counter, uint64_t amount) {
  uint64_t* counters = rate() != 0 ? countersAt(thread, light) : nullptr;
  if (counters != nullptr) addTo(counters[counter], amount);
}

void countInBurst(Thread& thread, Bursts& bursts, const abi::LightUnit& light, uint64_t counter,
                  uint64_t amount, int64_t burst) {
  uint64_t* counters = countersAt(thread, light);
  if (counters == nullptr) return;
  addEstimate(bursts, amount, burst,
              [&](uint64_t part) { return &counters[counter + part * light.counters]; });
}

void countKeyInBurst(Thread& thread, Bursts& bursts, const abi::LightUnit& light,
                     abi::KeyedTable table, uint64_t key, int64_t burst) {
  const uintptr_t counters = key != 0 ? countersOf(thread, *light.unit) : 0;
  if (counters == 0) return;
  bursts.spent_ns += kCountNs;
  addEstimate(bursts, 1, burst, [&](uint32_t part) {
    return countOfKey(
        counters, {table.first_entry + part * light.tables, table.bits, table.holds_targets}, key);
  });
}

}  // namespace pathprof::rt
