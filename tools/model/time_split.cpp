// The runtime stops clocking a frame once its calls prove short, so that frame's time lands in the
// `clocked_ns` of its nearest clocked ancestor: that ancestor's pool. This file hands it back.
//
// There are two kinds of evidence. Kernel ticks are samples: unbiased, but one every few
// milliseconds. The prior is what the unclocked calls are expected to take: always there, but
// rough, so it counts as only two ticks in each pool.
//
// Say main's pool is 40 ms, with 2 ticks of its own and 6 in the unclocked f, whose prior is 20 ms,
// or half the pool. Then f gets (6 + 2 * 0.5) / (8 + 2) of the pool, or 28 ms, and main keeps 12.
// With no ticks at all, f would get its prior.
//
// Evidence flows up the tree, each pool absorbing its part, and time flows down the same way. Every
// nanosecond that one frame gets is taken from another, so the thread's total never changes.
#include "tools/model/time_split.h"

#include <algorithm>
#include <array>

namespace pathprof {
namespace {

constexpr double kPriorTicks = 2;

// A prior can exceed its pool, but the pool's own code, which made the calls, took some of it.
constexpr double kGreatestPriorShare = 0.9;

// One kind of evidence at one context: ticks, or nanoseconds of prior.
struct Evidence {
  double own = 0;       // For the context's own unclocked code.
  double below = 0;     // What its children passed up,
  double absorbed = 0;  // and the part of that which belongs to its own pool.

  double passedUp() const { return own + below - absorbed; }
};

enum : uint8_t { kTicks, kPrior, kKinds };

// Time on its way down. It can come from several pools, so their traits are weighted by amount.
struct TimeShare {
  uint64_t ns = 0;
  double ns_per_sample = 0;  // The time that one sample stands for.
  double pool = 0;
  double waiting_share = 0;

  TimeShare& operator+=(const TimeShare& other) {
    const double share = fraction(other.ns, static_cast<double>(ns) + other.ns);
    ns_per_sample += share * (other.ns_per_sample - ns_per_sample);
    pool += share * (other.pool - pool);
    waiting_share += share * (other.waiting_share - waiting_share);
    addTo(ns, other.ns);
    return *this;
  }

  // Moves up to `wanted` nanoseconds into the result.
  TimeShare take(double wanted) {
    const TimeShare part{wholeNumber(wanted, ns), ns_per_sample, pool, waiting_share};
    ns -= part.ns;
    return part;
  }

  // That of a binomial share of the pool, which is never taken to be certain of all of it.
  double variance() const {
    return ns * ns_per_sample * fraction(std::max(pool - ns, ns_per_sample), pool);
  }
};

struct Frame {
  std::array<Evidence, kKinds> evidence;
  Evidence prior_variance;
  std::array<TimeShare, kKinds> for_children;
  std::array<double, kKinds> rate{};  // Nanoseconds for each unit of the children's evidence.
  double waiting_ns = 0;              // Its part of what the pools waited.
};

std::vector<Frame> gatherEvidence(std::span<const Pool> pools) {
  std::vector<Frame> frames(pools.size());
  for (size_t i = pools.size(); i-- > 0;) {
    const Pool& pool = pools[i];
    Frame& frame = frames[i];
    Evidence& ticks = frame.evidence[kTicks];
    Evidence& prior = frame.evidence[kPrior];
    ticks.own = pool.ticks;
    ticks.absorbed = std::min(pool.lent_ticks, ticks.below);
    prior.own = pool.expected_ns;
    prior.absorbed = prior.below * pool.owned_share;
    frame.prior_variance.own = pool.expected_ns * pool.expected_grain_ns;
    frame.prior_variance.absorbed = frame.prior_variance.below * pool.owned_share;
    if (i == 0) break;
    Frame& parent = frames[pool.parent];
    parent.prior_variance.below += frame.prior_variance.passedUp();
    for (int kind = 0; kind < kKinds; ++kind) {
      parent.evidence[kind].below += frame.evidence[kind].passedUp();
    }
  }
  return frames;
}

// Moves the descendants' share of the pool to `frame.for_children`, and returns it.
TimeShare lendPool(const Pool& pool, Frame& frame) {
  const double size = pool.ns;
  const double ticks = pool.own_ticks + pool.lent_ticks;
  const bool lacks_prior = pool.lends_by_samples && frame.evidence[kPrior].absorbed == 0;
  const double weight = lacks_prior ? std::max(ticks, 1.0) : kPriorTicks + ticks;
  const double prior_share =
      std::min(kGreatestPriorShare, fraction(frame.evidence[kPrior].absorbed, size));
  TimeShare whole{pool.ns, size / (weight + 1), size, fraction(pool.waiting_ns, size)};
  frame.for_children[kTicks] = whole.take(size * frame.evidence[kTicks].absorbed / weight);
  frame.for_children[kPrior] = whole.take(size * kPriorTicks * prior_share / weight);
  frame.waiting_ns = size > 0 ? whole.ns * whole.waiting_share : pool.waiting_ns;
  TimeShare lent = frame.for_children[kTicks];
  return lent += frame.for_children[kPrior];
}

// A function's expectation errs in the same way in all of its contexts, so those errors do not
// cancel as the errors of samples do. Each share of it gets its part of the whole variance.
void handDown(const Pool& pool, Frame& frame, Frame* parent, ContextTime& time) {
  const TimeShare lent = lendPool(pool, frame);
  const Evidence& prior = frame.evidence[kPrior];
  double own_variance =
      frame.for_children[kPrior].ns * fraction(frame.prior_variance.absorbed, prior.absorbed);
  TimeShare handed;
  TimeShare kept;
  for (int kind = 0; kind < kKinds; ++kind) {
    const Evidence& evidence = frame.evidence[kind];
    if (parent != nullptr) {
      TimeShare received =
          parent->for_children[kind].take(parent->rate[kind] * evidence.passedUp());
      handed += received;
      if (kind == kPrior) {
        time.handed_variance =
            received.ns * fraction(frame.prior_variance.passedUp(), prior.passedUp());
      }
      if (kind == kPrior ? prior.own > 0 : pool.has_only_samples) time.source_ns = received.pool;
      const double onward = fraction(evidence.below - evidence.absorbed, evidence.passedUp());
      frame.for_children[kind] += received.take(received.ns * onward);
      kept += received;
      if (kind == kPrior) own_variance += received.ns * pool.expected_grain_ns;
    }
    frame.rate[kind] = fraction(frame.for_children[kind].ns, evidence.below);
  }
  frame.waiting_ns += kept.ns * kept.waiting_share;
  time.lending_ns = prior.absorbed > 0 ? pool.ns : 0;
  time.handed_ns = handed.ns;
  time.handed_variance += handed.variance();
  time.self.wall_ns = saturatingAdd(pool.ns - lent.ns, kept.ns);
  addTo(time.self.wall_ns, pool.measured_ns);
  time.self.sampled_ns = kept.ns;
  time.self.variance = own_variance + kept.variance() + lent.variance();
}

// What a context waited beyond its own time is its parent's.
void subtractWaiting(std::span<const Pool> pools, std::span<const Frame> frames,
                     std::vector<ContextTime>& times) {
  std::vector<uint64_t> from_children(pools.size());
  for (size_t i = pools.size(); i-- > 0;) {
    uint64_t waiting = saturatingAdd(pools[i].off_cpu_ns, from_children[i]);
    addTo(waiting, wholeNumber(frames[i].waiting_ns));
    Time& self = times[i].self;
    self.cpu_ns = excess(self.wall_ns, waiting);
    addTo(from_children[pools[i].parent], excess(waiting, self.wall_ns));
  }
}

}  // namespace

std::vector<ContextTime> splitTime(std::span<const Pool> pools) {
  std::vector<Frame> frames = gatherEvidence(pools);
  std::vector<ContextTime> times(pools.size());
  for (size_t i = 0; i < pools.size(); ++i) {
    handDown(pools[i], frames[i], i > 0 ? &frames[pools[i].parent] : nullptr, times[i]);
  }
  // A frame that has time only by its samples must not get a few nanoseconds with none.
  const size_t most_sampled = std::ranges::max_element(pools, {}, &Pool::ticks) - pools.begin();
  for (size_t i = 0; i < pools.size(); ++i) {
    const bool needs_samples = pools[i].has_only_samples || pools[i].lends_by_samples;
    for (const TimeShare& rounded_off : frames[i].for_children) {
      addTo(times[needs_samples ? most_sampled : i].self.wall_ns, rounded_off.ns);
    }
  }
  subtractWaiting(pools, frames, times);
  return times;
}

}  // namespace pathprof
