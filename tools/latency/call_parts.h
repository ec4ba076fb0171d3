// Where the time of some calls of one function went, beneath that function.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "tools/latency/latencies.h"

namespace pathprof {

// A chain of calls that starts in the function. 0 is its own code, and a chain comes after its
// caller's.
using ChainId = uint32_t;

// Figures of one call, or the mean of several.
struct PartTime {
  double running_ns = 0;
  double waiting_ns = 0;
  double preempted_ns = 0;
  double sampled_ns = 0;  // The part of `running_ns` that samples gave it.

  double ns() const { return running_ns + waiting_ns + preempted_ns; }
  PartTime& operator+=(const PartTime& other);
};

using PartTimes = std::map<ChainId, PartTime>;  // Each without its callees that are listed.

class CallChains {
 public:
  // Without `show_system`, a call into system headers stands for those that it makes there.
  CallChains(const Profile& profile, const FunctionLatency& latency, bool show_system);

  // For a node of Profile::stacks. One that is not beneath the function is taken as its callee.
  ChainId of(NodeId stack);
  bool isBeneath(NodeId stack) const;

  ChainId callerOf(ChainId chain) const { return chains_[chain].caller; }
  std::vector<FunctionId> functionsOf(ChainId chain) const;  // Outermost first.

  // Whether the chain's last function has too few calls that were not clocked to matter.
  bool isAlwaysClocked(ChainId chain) const;

  bool areAllAlwaysClocked() const;  // Of those that `of` has met.

  PartTimes meanTimes(std::span<const CopyWork> calls);

 private:
  struct Chain {
    ChainId caller = 0;
    FunctionId function = kNone;
  };

  ChainId extend(ChainId caller, FunctionId function);
  void handOutSamples(const std::map<ChainId, double>& sampled_ns, PartTimes& times) const;

  const Profile& profile_;
  uint64_t calls_;
  bool show_system_;
  std::vector<Chain> chains_;
  absl::flat_hash_map<std::pair<ChainId, FunctionId>, ChainId> by_caller_;
  absl::flat_hash_map<NodeId, ChainId> by_stack_;
};

}  // namespace pathprof
