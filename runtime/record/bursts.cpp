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

// It goes by about this many of those intervals.
constexpr uint64_t kMemory = 8;

// A process counts everything at first, for this many steps. That is all of a short one.
int64_t free_steps = 20;

// From the top, a burst has its sign, its weight, a serial number, its stratum and its trips.
constexpr unsigned kWeightShift = 40, kSerialShift = 12;
constexpr uint64_t kBeganInLoop = uint64_t{1} << (kSerialShift - 1);
constexpr uint64_t kHeaviest = uint64_t{1} << 22;
constexpr uint64_t kSerialMask = (uint64_t{1} << (kWeightShift - kSerialShift)) - 1;
static_assert(kBeganInLoop > abi::kTripsMask);

uint64_t rate() { return settings.rate_ppm != kRateUnset ? settings.rate_ppm : kDefaultRate; }

// What one stratum may spend in that much CPU time.
uint64_t allowance(uint64_t cpu_ns) { return cpu_ns / 1000 * rate() / 2000; }

uint64_t weightOf(int64_t burst) { return burst >> kWeightShift & (2 * kHeaviest - 1); }

Stratum& stratumOf(Bursts& bursts, int64_t burst) {
  return (burst & kBeganInLoop) != 0 ? bursts.loops : bursts.entries;
}

int32_t& countdownOf(Bursts& bursts, const Stratum& stratum) {
  return &stratum == &bursts.loops ? bursts.loop_countdown : light_thread.words.countdown;
}

// Begins a block, after `skipped` more checks. Children of one fork must not pick alike.
void beginBlock(const Thread& thread, Bursts& bursts, Stratum& stratum, uint32_t skipped) {
  if (stratum.weight == 0) stratum.weight = 1;
  bursts.random = mix(bursts.random, thread.started_ns | 1);
  const uint32_t weight = stratum.weight, pick = (mix(bursts.random, 0) >> 32) * weight >> 32;
  stratum.rest = weight - 1 - pick;
  countdownOf(bursts, stratum) = rate() != 0 ? static_cast<int32_t>(skipped + pick) : INT32_MAX;
}

void beginBlocks(const Thread& thread, Bursts& bursts) {
  beginBlock(thread, bursts, bursts.entries, 0);
  beginBlock(thread, bursts, bursts.loops, 0);
}

// To ask for the CPU time is to let the kernel run another thread. On a busy machine the next tick
// would then fall in a check, and be taken for a sample of it. So this goes on from the last
// sample.
uint64_t roughCpuTime(const Thread& thread) {
  return (thread.cpu_ns != kNoCpuTime ? thread.cpu_ns - thread.cpu_read_ns : 0) + now();
}

// The clock starts anew in a child, and in the next thread to have this memory.
void startAnew(const Thread& thread, Bursts& bursts) {
  light_thread.has_block = true;
  bursts.entries.since_ns = bursts.loops.since_ns = roughCpuTime(thread);
  beginBlocks(thread, bursts);
}

void setWeight(Stratum& stratum, uint64_t cpu_ns) {
  const uint64_t spent_ns = exchange(stratum.spent_ns, 0);
  const uint64_t measured_ns = advance(stratum.since_ns, cpu_ns);
  const uint64_t passed_ns = measured_ns > spent_ns ? measured_ns : spent_ns;
  if (rate() == 0 || rate() == kMillion) return;
  if (load(free_steps) > 0 && (spent_ns < kSpendingStepNs || fetchAdd(free_steps, -1) > 0)) return;
  // With a step too little spent, or two too much, the program has begun another phase, of which
  // the past says nothing. One step may be just one long burst.
  stratum.idle_ns = spent_ns == 0 ? stratum.idle_ns + passed_ns : 0;
  const bool had_overspent = exchange(stratum.has_overspent, spent_ns >= kSpendingStepNs);
  if ((had_overspent && stratum.has_overspent) || allowance(stratum.idle_ns) >= kSpendingStepNs) {
    stratum.full_cost_ns = stratum.cpu_ns = 0;
  }
  stratum.full_cost_ns += spent_ns * stratum.weight - stratum.full_cost_ns / kMemory;
  stratum.cpu_ns += passed_ns - stratum.cpu_ns / kMemory;
  const uint64_t weight = stratum.full_cost_ns / (allowance(stratum.cpu_ns) + 1) + 1;
  stratum.weight = weight < kHeaviest ? weight : kHeaviest;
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
  stratumOf(bursts, burst).spent_ns += kCountNs;
  uint64_t* count = amount != 0 ? place(0) : nullptr;
  if (count == nullptr) return;
  const uint64_t weight = weightOf(burst);
  addTo(*count, weight * amount);
  if (weight == 1) return;
  const uint64_t before = addToPartial(bursts, *count, amount, burst);
  addVariance(__uint128_t{weight * (weight - 1)} * amount * (2 * before + amount), place);
}

// Tells the reader how closely the program was watched. Returns false if nothing can be counted.
bool tallyBurst(Thread& thread, const Bursts& bursts, const abi::LightUnit& light,
                uint64_t weight) {
  uint64_t* counters = rate() != 0 ? countersAt(thread, light) : nullptr;
  if (counters == nullptr) return false;
  uint64_t heaviest = weight > bursts.entries.weight ? weight : bursts.entries.weight;
  if (bursts.loops.weight > heaviest) heaviest = bursts.loops.weight;
  uint64_t* tally = counters + light.bursts_counter;
  addTo(tally[0], 1);
  addTo(tally[1], weight);
  addVariance(__uint128_t{weight - 1} * heaviest,
              [&](uint64_t part) { return &tally[1 + part * light.counters]; });
  return true;
}

// The program may end before the first burst that has a weight, and would then seem to have been
// counted in full. So an empty one is tallied in advance.
void reweigh(Thread& thread, Bursts& bursts, Stratum& stratum, const abi::LightUnit& light) {
  const uint64_t before = stratum.weight;
  setWeight(stratum, roughCpuTime(thread));
  if (stratum.weight > 1 && stratum.weight >= 2 * before) {
    tallyBurst(thread, bursts, light, stratum.weight);
  }
}

int64_t pass(Thread& thread, Bursts& bursts, Stratum& stratum, const abi::LightUnit& light,
             uint64_t burst_ns) {
  if (!light_thread.has_block) startAnew(thread, bursts);
  // An entry has counted down by itself, unless it came for a tick.
  int32_t& countdown = countdownOf(bursts, stratum);
  if (countdown > 0) return countdown--, abi::kTrips;
  const uint64_t weight = stratum.weight;
  stratum.spent_ns += burst_ns;
  if (stratum.spent_ns >= kSpendingStepNs) reweigh(thread, bursts, stratum, light);
  beginBlock(thread, bursts, stratum, stratum.rest);
  if (!tallyBurst(thread, bursts, light, weight)) return abi::kTrips;
  return static_cast<int64_t>(uint64_t{1} << 63 | weight << kWeightShift |
                              (++bursts.serial & kSerialMask) << kSerialShift |
                              (&stratum == &bursts.loops ? kBeganInLoop : 0) | abi::kTrips);
}

}  // namespace

int64_t passEntry(Thread& thread, Bursts& bursts, const abi::LightUnit& light) {
  return pass(thread, bursts, bursts.entries, light, kBurstNs);
}

int64_t passLoop(Thread& thread, Bursts& bursts, const abi::LightUnit& light,
                 uint64_t extra_trip_ns) {
  return pass(thread, bursts, bursts.loops, light, kBurstNs + extra_trip_ns * abi::kTrips);
}

void reconsiderWeights(Thread& thread, Bursts& bursts, const abi::LightUnit& light) {
  if (!light_thread.has_block) return startAnew(thread, bursts);
  reweigh(thread, bursts, bursts.entries, light);
  reweigh(thread, bursts, bursts.loops, light);
  beginBlocks(thread, bursts);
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
  stratumOf(bursts, burst).spent_ns += kCountNs;
  addEstimate(bursts, 1, burst, [&](uint32_t part) {
    return countOfKey(
        counters, {table.first_entry + part * light.tables, table.bits, table.holds_targets}, key);
  });
}

}  // namespace pathprof::rt
