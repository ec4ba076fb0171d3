// The runtime stops clocking a frame once its calls prove short, so that frame's time lands in the
// `clocked_ns` of its nearest clocked ancestor: that ancestor's pool. This file hands it back.
//
// There are two kinds of evidence. Kernel ticks are samples: unbiased, but one every few
// milliseconds. The prior is what the unclocked calls would have taken at the pace of the clocked
// ones: always there, but biased, so it counts as only two ticks in each pool.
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

#include "tools/sum/recording.h"

namespace pathprof {
namespace {

constexpr double kPriorTicks = 2;

// A prior can exceed its pool, but the pool's own code, which made the calls, took some of it.
constexpr double kGreatestPriorShare = 0.9;

// Calls that are longer than this stay clocked, whatever the mean of the clocked ones is.
constexpr double kLongestUnclockedNs = 2000;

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

  TimeShare& operator+=(const TimeShare& other) {
    const double share = fraction(other.ns, static_cast<double>(ns) + other.ns);
    ns_per_sample += share * (other.ns_per_sample - ns_per_sample);
    pool += share * (other.pool - pool);
    addTo(ns, other.ns);
    return *this;
  }

  // Moves up to `wanted` nanoseconds into the result.
  TimeShare take(double wanted) {
    const TimeShare part{wholeNumber(wanted, ns), ns_per_sample, pool};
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
  double clocked_child_calls = 0;
  std::array<TimeShare, kKinds> for_children;
  std::array<double, kKinds> rate{};  // Nanoseconds for each unit of the children's evidence.
};

void weighPrior(const RecordedContext& context, double clock_cost_ns, Frame& frame) {
  // A frame that an earlier run entered has time and no calls.
  const double clocked = std::max<double>(context.clocked_calls, context.clocked_ns > 0 ? 1 : 0);
  const double unclocked = std::max(0.0, context.calls - clocked);
  const double clocked_share = 1 - fraction(unclocked, clocked + unclocked);

  Evidence& prior = frame.evidence[kPrior];
  prior.absorbed = prior.below * clocked_share;
  const double readings = clocked + frame.clocked_child_calls;
  const double own_ns = context.clocked_ns - prior.absorbed - readings * clock_cost_ns;
  prior.own = unclocked * std::clamp(fraction(own_ns, clocked), 1.0, kLongestUnclockedNs);
}

std::vector<Frame> gatherEvidence(std::span<const RecordedContext> contexts, double clock_cost_ns) {
  std::vector<Frame> frames(contexts.size());
  for (size_t i = contexts.size(); i-- > 0;) {
    const RecordedContext& context = contexts[i];
    Frame& frame = frames[i];
    Evidence& ticks = frame.evidence[kTicks];
    ticks.own = context.ticks;
    ticks.absorbed = std::min<double>(context.lent_ticks, ticks.below);
    weighPrior(context, clock_cost_ns, frame);
    if (i == 0) break;
    Frame& parent = frames[context.parent];
    parent.clocked_child_calls += context.clocked_calls;
    for (int kind = 0; kind < kKinds; ++kind) {
      parent.evidence[kind].below += frame.evidence[kind].passedUp();
    }
  }
  return frames;
}

// Moves the descendants' share of the context's pool to `frame.for_children`, and returns it.
TimeShare lendPool(const RecordedContext& context, Frame& frame) {
  const double size = context.clocked_ns;
  const double weight = kPriorTicks + context.own_ticks + context.lent_ticks;
  const double prior_share =
      std::min(kGreatestPriorShare, fraction(frame.evidence[kPrior].absorbed, size));
  TimeShare pool{context.clocked_ns, size / (weight + 1), size};
  frame.for_children[kTicks] = pool.take(size * frame.evidence[kTicks].absorbed / weight);
  frame.for_children[kPrior] = pool.take(size * kPriorTicks * prior_share / weight);
  TimeShare lent = frame.for_children[kTicks];
  return lent += frame.for_children[kPrior];
}

void handDown(std::span<const RecordedContext> contexts, std::vector<Frame>& frames,
              std::vector<ContextTime>& times) {
  for (size_t i = 0; i < contexts.size(); ++i) {
    const RecordedContext& context = contexts[i];
    Frame& frame = frames[i];
    const TimeShare lent = lendPool(context, frame);
    TimeShare handed;
    TimeShare kept;
    for (int kind = 0; kind < kKinds; ++kind) {
      const Evidence& evidence = frame.evidence[kind];
      if (i > 0) {
        Frame& parent = frames[context.parent];
        TimeShare received =
            parent.for_children[kind].take(parent.rate[kind] * evidence.passedUp());
        handed += received;
        const double onward = fraction(evidence.below - evidence.absorbed, evidence.passedUp());
        frame.for_children[kind] += received.take(received.ns * onward);
        kept += received;
      }
      frame.rate[kind] = fraction(frame.for_children[kind].ns, evidence.below);
    }
    ContextTime& time = times[i];
    time.handed_ns = handed.ns;
    time.handed_variance = handed.variance();
    time.self.wall_ns = saturatingAdd(context.clocked_ns - lent.ns, kept.ns);
    addTo(time.self.wall_ns, context.stalled_ns);
    time.self.sampled_ns = kept.ns;
    time.self.variance = kept.variance() + lent.variance();
  }
  for (size_t i = 0; i < contexts.size(); ++i) {
    for (const TimeShare& rounded_off : frames[i].for_children) {
      addTo(times[i].self.wall_ns, rounded_off.ns);
    }
  }
}

void subtractWaiting(std::span<const RecordedContext> contexts, std::vector<ContextTime>& times) {
  std::vector<uint64_t> from_children(contexts.size());
  for (size_t i = contexts.size(); i-- > 0;) {
    const uint64_t waiting = saturatingAdd(contexts[i].off_cpu_ns, from_children[i]);
    Time& self = times[i].self;
    self.cpu_ns = excess(self.wall_ns, waiting);
    addTo(from_children[contexts[i].parent], excess(waiting, self.wall_ns));
  }
}

}  // namespace

std::vector<ContextTime> splitTime(std::span<const RecordedContext> contexts,
                                   uint32_t clock_cost_ns) {
  std::vector<Frame> frames = gatherEvidence(contexts, clock_cost_ns);
  std::vector<ContextTime> times(contexts.size());
  handDown(contexts, frames, times);
  subtractWaiting(contexts, times);
  return times;
}

}  // namespace pathprof
