#include "tools/model/overhead.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "tools/model/tree_builder.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

// A processor hides some added instructions behind the program's own waits, and pays double for
// others that miss the cache. This is the standard deviation of the true cost, over the estimate.
constexpr double kRelativeDeviation = 0.35;

struct FunctionCost {
  double cpu_ns = 0;     // Less what was timed as the probes'.
  double probes_ns = 0;  // Likewise.
  double borne_ns = 0;   // The part of that which its nodes have the time for.
  double taken_ns = 0;
};

double timedPart(const Node& node) {
  return std::min<double>(node.timed_probes_ns, node.self.cpu_ns);
}
double untimedCpu(const Node& node) { return node.self.cpu_ns - timedPart(node); }
double bornePart(const Node& node) { return std::min(node.probes_ns, untimedCpu(node)); }

// An estimate that comes near the whole time is most likely too high, since the function's own code
// took something. So this bends smoothly from the estimate towards the whole, and never reaches it.
double plausibleCost(const FunctionCost& cost) {
  constexpr double kSharpness = 1.5;
  const double norm = std::pow(
      std::pow(cost.probes_ns, kSharpness) + std::pow(cost.cpu_ns, kSharpness), 1 / kSharpness);
  return fraction(cost.probes_ns * cost.cpu_ns, norm);
}

// Each node gives what it should if it can, and what is still due comes from all that they have
// left.
double shareOf(const Node& node, const FunctionCost& cost) {
  if (cost.taken_ns <= cost.borne_ns)
    return bornePart(node) * fraction(cost.taken_ns, cost.borne_ns);
  return bornePart(node) + (untimedCpu(node) - bornePart(node)) *
                               fraction(cost.taken_ns - cost.borne_ns, cost.cpu_ns - cost.borne_ns);
}

Time takeFrom(Node& node, const FunctionCost& cost) {
  const double estimated_ns = shareOf(node, cost);
  const uint64_t ns = wholeNumber(timedPart(node) + estimated_ns, node.self.cpu_ns);
  const double doubt = kRelativeDeviation * kRelativeDeviation * cost.taken_ns * estimated_ns;
  Time& self = node.self;
  const uint64_t sampled_ns =
      wholeNumber(self.sampled_ns * fraction(ns, self.wall_ns), self.sampled_ns);
  self = {self.wall_ns - ns, self.cpu_ns - ns, self.sampled_ns - sampled_ns, self.variance + doubt};
  return {ns, ns, sampled_ns, doubt};
}

}  // namespace

void separateOverhead(std::vector<ThreadProfile>& threads, FunctionIndex& index) {
  absl::flat_hash_map<FunctionId, FunctionCost> costs;
  for (const ThreadProfile& thread : threads) {
    for (const Node& node : thread.tree.nodes) {
      if (node.probes_ns == 0 || node.function == kNone) continue;
      FunctionCost& cost = costs[node.function];
      cost.cpu_ns += untimedCpu(node);
      cost.probes_ns += node.probes_ns;
      cost.borne_ns += bornePart(node);
    }
  }
  if (costs.empty()) return;
  for (auto& [function, cost] : costs) cost.taken_ns = plausibleCost(cost);

  for (ThreadProfile& thread : threads) {
    std::vector<Node>& nodes = thread.tree.nodes;
    for (NodeId id = 1, end = nodes.size(); id < end; ++id) {
      if (nodes[id].probes_ns == 0) continue;
      Node overhead;
      overhead.self = takeFrom(nodes[id], costs.at(nodes[id].function));
      if (overhead.self.wall_ns == 0) continue;
      overhead.parent = id;
      overhead.function = index.overhead();
      overhead.kind = FrameKind::kOverhead;
      overhead.calls = kUnknownCount;
      overhead.total = overhead.self;
      nodes.push_back(std::move(overhead));
    }
    if (!nodes.empty()) thread.tree = linkTree(std::move(nodes));
  }
}

uint64_t overheadTakenOut(const std::vector<ThreadProfile>& threads) {
  uint64_t ns = 0;
  for (const ThreadProfile& thread : threads) {
    for (const Node& node : thread.tree.nodes) {
      if (node.kind == FrameKind::kOverhead) addTo(ns, node.self.wall_ns);
    }
  }
  return ns;
}

// It works on copies, so the profile gains no [pathprof].
uint64_t overheadLeftIn(std::vector<ThreadProfile> threads) {
  Profile scratch;
  scratch.recording = std::make_shared<const Recording>();
  FunctionIndex index(scratch);
  separateOverhead(threads, index);
  return overheadTakenOut(threads);
}

}  // namespace pathprof
