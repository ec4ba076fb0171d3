#include "tools/pgo/mended_flow.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

// A way that was not taken in this many sightings is as unlikely as __builtin_expect would make it.
constexpr double kSightingsToRuleOut = 2000;

// An unseen way never gets more than this share of its block's count.
constexpr double kGreatestUnseenShare = 0.25;

// The graph, with a node after its last block that each exit leads to, and that leads to the entry.
// Flow then balances everywhere. Counts are doubles, which hold any that can really occur exactly.
class Circulation {
 public:
  Circulation(const proto::Graph& graph, const GraphCounts& counts)
      : outside_(graph.blocks_size()), arcs_from_(outside_ + 1), surplus_(outside_ + 1) {
    uint32_t next_edge = 0;
    for (uint32_t from = 0; from < outside_; ++from) {
      const proto::Block& block = graph.blocks(from);
      for (const proto::Edge& edge : block.edges()) {
        addArc({from, edge.to(), edge.kind() != proto::Edge::UNWIND}, counts.edges[next_edge++]);
      }
      if (block.edges().empty()) addArc({from, outside_}, counts.blocks[from]);
      if (block.restarts()) addArc({outside_, from}, 0);
    }
    addArc({outside_, 0}, counts.blocks[0]);
  }

  void allowForUnseenWays(double weight) {
    for (uint32_t block = 0; block < outside_; ++block) {
      const double count = outflow(block);
      if (count >= kSightingsToRuleOut * weight) continue;
      const auto is_unseen = [&](uint32_t arc) {
        return arcs_[arc].is_choice && arcs_[arc].flow == 0;
      };
      const double each = std::floor(fraction(std::min(weight / 2, kGreatestUnseenShare * count),
                                              std::ranges::count_if(arcs_from_[block], is_unseen)));
      for (const uint32_t arc : arcs_from_[block]) {
        if (is_unseen(arc)) addFlow(arc, each);
      }
    }
  }

  void connect() {
    std::vector<bool> reached(outside_ + 1);
    reach(outside_, reached);
    for (uint32_t block = 0; block < outside_; ++block) {
      if (reached[block] || outflow(block) == 0) continue;
      for (const uint32_t arc : route(outside_, [&](uint32_t node) { return node == block; })) {
        addFlow(arc, 1);
        reach(arcs_[arc].to, reached);
      }
    }
  }

  // Each step settles a node. What flows into a loop with no way out stays there.
  void balance() {
    for (uint32_t from = 0; from <= outside_; ++from) {
      for (uint32_t step = 0; surplus_[from] >= 1 && step <= outside_; ++step) {
        const std::vector<uint32_t> arcs =
            route(from, [&](uint32_t node) { return surplus_[node] <= -1; });
        if (arcs.empty()) break;
        const double flow = std::min(surplus_[from], -surplus_[arcs_[arcs.front()].to]);
        for (const uint32_t arc : arcs) addFlow(arc, flow);
      }
    }
  }

  std::vector<uint64_t> blocks() const {
    std::vector<uint64_t> counts(outside_);
    for (uint32_t i = 0; i < outside_; ++i) counts[i] = wholeNumber(outflow(i));
    return counts;
  }

 private:
  struct Arc {
    uint32_t from = 0;
    uint32_t to = 0;
    bool is_choice = false;
    double flow = 0;
  };

  void addArc(Arc arc, double flow) {
    arcs_from_[arc.from].push_back(arcs_.size());
    arcs_.push_back(arc);
    addFlow(arcs_.size() - 1, flow);
  }

  void addFlow(uint32_t index, double flow) {
    Arc& arc = arcs_[index];
    arc.flow += flow;
    surplus_[arc.from] -= flow;
    surplus_[arc.to] += flow;
  }

  double outflow(uint32_t node) const {
    double flow = 0;
    for (const uint32_t arc : arcs_from_[node]) flow += arcs_[arc].flow;
    return flow;
  }

  void reach(uint32_t from, std::vector<bool>& reached) const {
    for (std::vector<uint32_t> pending = {from}; !pending.empty();) {
      const uint32_t node = pending.back();
      pending.pop_back();
      if (reached[node]) continue;
      reached[node] = true;
      for (const uint32_t arc : arcs_from_[node]) {
        if (arcs_[arc].flow > 0) pending.push_back(arcs_[arc].to);
      }
    }
  }

  // The arcs to the nearest goal, last first, where an arc is as long as its flow is small. Empty
  // if there is no way.
  std::vector<uint32_t> route(uint32_t from, absl::FunctionRef<bool(uint32_t)> is_goal) const {
    using Step = std::pair<double, uint32_t>;  // The distance to the end of an arc, and the arc.
    std::priority_queue<Step, std::vector<Step>, std::greater<>> pending;
    absl::flat_hash_map<uint32_t, uint32_t> came_by;
    for (pending.emplace(0, kNone); !pending.empty();) {
      const auto [distance, arc] = pending.top();
      pending.pop();
      const uint32_t node = arc == kNone ? from : arcs_[arc].to;
      if (!came_by.try_emplace(node, arc).second) continue;
      if (is_goal(node)) {
        std::vector<uint32_t> arcs;
        for (uint32_t each = arc; each != kNone; each = came_by[arcs_[each].from]) {
          arcs.push_back(each);
        }
        return arcs;
      }
      for (const uint32_t next : arcs_from_[node]) {
        pending.emplace(distance + 1 / (1 + arcs_[next].flow), next);
      }
    }
    return {};
  }

  const uint32_t outside_;
  std::vector<Arc> arcs_;
  std::vector<std::vector<uint32_t>> arcs_from_;
  std::vector<double> surplus_;  // What flows into each node, less what flows out.
};

}  // namespace

std::vector<uint64_t> mendFlow(const proto::Graph& graph, const GraphCounts& counts,
                               double weight) {
  Circulation flow(graph, counts);
  flow.allowForUnseenWays(weight);
  flow.connect();
  flow.balance();
  return flow.blocks();
}

}  // namespace pathprof
