#include "tools/timeline/span_times.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

namespace pathprof {
namespace {

struct SpanPool {
  uint64_t ns = 0;
  uint64_t waiting_ns = 0;
  uint64_t samples = 0;
  absl::btree_map<NodeId, uint64_t> samples_in;

  // That of a binomial share, which is never taken to be certain, and is within the pool.
  double variance(uint64_t part) const {
    const double whole = ns;
    const double count = samples;
    const double spread = std::max(1.0, 1.0 * part) * std::max(1.0, count - part);
    return whole * whole * (samples == 0 ? 0.25 : std::min(0.25, spread / (count * count * count)));
  }
};

class SpanDivider {
 public:
  SpanDivider(const CallTree& stacks, const std::vector<bool>& has_short_callees)
      : stacks_(stacks), has_short_callees_(has_short_callees) {}

  SpanTimes divide(const ThreadTimeline& thread) && {
    addCalls(thread.calls);
    for (const TracedStretch& stall : thread.stalls) {
      uint64_t& pool_ns = pools_[stall.stack].ns;
      const uint64_t ns = std::min(pool_ns, stall.time.ns());
      pool_ns -= ns;
      result_.stacks[stall.stack].self.wall_ns += ns;
    }
    for (const TracedSample& sample : thread.samples) {
      SpanPool& pool = pools_[sample.owner];
      ++pool.samples;
      ++pool.samples_in[sample.stack];
    }
    for (const TracedWait& wait : thread.waits) waiting_[wait.stack] += wait.time.ns();
    for (auto& [owner, pool] : pools_) takeWaiting(owner, pool);
    for (const auto& [owner, pool] : pools_) dividePool(owner, pool);
    addCallersAndWaiting();
    return std::move(result_);
  }

 private:
  void addCalls(const std::vector<TracedCall>& calls) {
    std::vector<NodeId> owners;
    for (const TracedCall& call : calls) {
      owners.resize(call.depth);
      if (call.measured) {
        pools_[call.stack].ns += call.time.ns();
        if (!owners.empty()) pools_[owners.back()].ns -= call.time.ns();
        StackTime& time = result_.stacks[call.stack];
        // The calls that a forked process begins in are counted in its parent.
        const bool was_running = call.time.begin == calls[0].time.begin && !calls[0].begin_seen;
        time.calls += call.begin_seen || was_running ? 1 : 0;
        time.longest_ns = std::max(time.longest_ns, call.time.ns());
      }
      owners.push_back(call.measured ? call.stack : owners.back());
    }
  }

  // A frame's waiting is first that of its stalls. The rest falls on all of its pool alike.
  void takeWaiting(NodeId owner, SpanPool& pool) {
    uint64_t& waiting_ns = waiting_[owner];
    pool.waiting_ns = std::min(pool.ns, excess(waiting_ns, result_.stacks[owner].self.wall_ns));
    waiting_ns -= pool.waiting_ns;
  }

  void dividePool(NodeId owner, const SpanPool& pool) {
    uint64_t kept_ns = pool.ns;
    uint64_t kept_waiting_ns = pool.waiting_ns;
    uint64_t lent_samples = 0;
    absl::btree_map<NodeId, uint64_t> samples_within;
    for (const auto& [stack, samples] : pool.samples_in) {
      if (stack == owner || pool.ns == 0) continue;
      const double share = fraction(samples, pool.samples);
      const uint64_t ns = wholeNumber(share * pool.ns, kept_ns);
      const uint64_t waiting_ns = wholeNumber(share * pool.waiting_ns, kept_waiting_ns);
      result_.stacks[stack].self += {ns, 0, ns, pool.variance(samples)};
      waiting_[stack] += waiting_ns;
      kept_ns -= ns;
      kept_waiting_ns -= waiting_ns;
      lent_samples += samples;
      samples_within[stack] = samples;
    }
    handDown(owner, pool, samples_within);

    const FunctionId function = stacks_.nodes[owner].function;
    const bool may_lend = lent_samples > 0 || (function != kNone && has_short_callees_[function]);
    result_.stacks[owner].self += {kept_ns, 0, 0, may_lend ? pool.variance(lent_samples) : 0};
    waiting_[owner] += kept_waiting_ns;
    if (may_lend) result_.samples += pool.samples;
    if (may_lend && pool.samples == 0) result_.unsampled_ns += pool.ns;
  }

  // A parent comes before its children, so taking the last stack each time sums the subtrees. With
  // folded recursion a sample need not be beneath its owner, and then the sums meet above that.
  void handDown(NodeId owner, const SpanPool& pool, absl::btree_map<NodeId, uint64_t>& samples) {
    for (NodeId above = owner; !samples.empty();) {
      const auto [stack, count] = *samples.rbegin();
      samples.erase(stack);
      while (above > stack) above = stacks_.nodes[above].parent;
      if (stack == above) continue;
      StackTime& time = result_.stacks[stack];
      time.handed_ns += wholeNumber(fraction(count, pool.samples) * pool.ns);
      time.handed_variance += pool.variance(count);
      samples[stacks_.nodes[stack].parent] += count;
    }
  }

  // What a stack waited beyond its own time is its caller's.
  void addCallersAndWaiting() {
    for (const auto& [stack, ns] : waiting_) result_.stacks[stack];
    for (NodeId stack = kNone; !result_.stacks.empty() && stack != 0;) {
      stack = std::prev(result_.stacks.lower_bound(stack))->first;
      Time& self = result_.stacks[stack].self;
      const uint64_t waiting_ns = waiting_[stack];
      self.cpu_ns = excess(self.wall_ns, waiting_ns);
      if (stack == 0) break;
      const NodeId parent = stacks_.nodes[stack].parent;
      waiting_[parent] += excess(waiting_ns, self.wall_ns);
      result_.stacks[parent];
    }
  }

  const CallTree& stacks_;
  const std::vector<bool>& has_short_callees_;
  absl::flat_hash_map<NodeId, SpanPool> pools_;
  absl::flat_hash_map<NodeId, uint64_t> waiting_;
  SpanTimes result_;
};

}  // namespace

SpanTimes divideSpan(const ThreadTimeline& thread, const CallTree& stacks,
                     const std::vector<bool>& has_short_callees) {
  return SpanDivider(stacks, has_short_callees).divide(thread);
}

}  // namespace pathprof
