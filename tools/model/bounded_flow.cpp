#include "tools/model/bounded_flow.h"

#include <algorithm>
#include <utility>

namespace pathprof {
namespace {

// A move is 2 * arc to raise that arc's flow, and 2 * arc + 1 to lower it, which goes backwards.
class FlowNetwork {
 public:
  FlowNetwork(uint32_t nodes, std::span<const FlowArc> arcs, uint64_t most_steps)
      : arcs_(arcs), steps_left_(most_steps), moves_(nodes), came_by_(nodes, kNone) {
    for (uint32_t arc = 0; arc < arcs.size(); ++arc) {
      flows_.push_back(arcs[arc].range.least);
      if (arcs[arc].range.least == arcs[arc].range.most) continue;
      moves_[arcs[arc].from].push_back(2 * arc);
      moves_[arcs[arc].to].push_back(2 * arc + 1);
    }
  }

  // Sends each node's surplus to nodes that lack some. Returns whether all of it found a way.
  bool balance() {
    std::vector<__int128> surplus(moves_.size());
    for (const FlowArc& arc : arcs_) {
      if (arc.range.least > arc.range.most) return false;
      surplus[arc.to] += arc.range.least;
      surplus[arc.from] -= arc.range.least;
    }
    for (uint32_t node = 0; node < moves_.size(); ++node) {
      while (surplus[node] > 0) {
        if (!findWay(node, kNone, [&](uint32_t end) { return surplus[end] < 0; })) return false;
        const uint32_t end = endOf(way_.front());
        const uint64_t sent = send(std::min<__int128>({surplus[node], -surplus[end], UINT64_MAX}));
        surplus[node] -= sent;
        surplus[end] += sent;
      }
    }
    return true;
  }

  std::vector<Count> leastOfEach() {
    const std::vector<uint32_t> component = findComponents();
    varies_.assign(arcs_.size(), false);
    std::vector<Count> counts;
    for (uint32_t arc = 0; arc < arcs_.size(); ++arc) {
      const auto& [from, to, range] = arcs_[arc];
      const bool on_no_cycle = range.least == range.most || component[from] != component[to];
      counts.push_back(on_no_cycle ? Count{flows_[arc]} : leastOnCycle(arc));
    }
    return counts;
  }

 private:
  uint32_t endOf(uint32_t move) const {
    return move % 2 == 0 ? arcs_[move / 2].to : arcs_[move / 2].from;
  }

  uint64_t roomFor(uint32_t move) const {
    const Range& range = arcs_[move / 2].range;
    return move % 2 == 0 ? range.most - flows_[move / 2] : flows_[move / 2] - range.least;
  }

  // Puts in `way_`, last move first, a shortest way that has room and does not use `avoided`.
  template <typename IsEnd>
  bool findWay(uint32_t start, uint32_t avoided, IsEnd is_end) {
    way_.clear();
    std::vector<uint32_t> reached{start};
    for (size_t next = 0; next < reached.size() && way_.empty() && steps_left_ > 0; ++next) {
      steps_left_ = excess(steps_left_, 1 + moves_[reached[next]].size());
      for (const uint32_t move : moves_[reached[next]]) {
        uint32_t node = endOf(move);
        if (move / 2 == avoided || node == start || came_by_[node] != kNone) continue;
        if (roomFor(move) == 0) continue;
        came_by_[node] = move;
        reached.push_back(node);
        if (!is_end(node)) continue;
        for (; node != start; node = endOf(came_by_[node] ^ 1)) way_.push_back(came_by_[node]);
        break;
      }
    }
    for (const uint32_t node : reached) came_by_[node] = kNone;
    return !way_.empty();
  }

  uint64_t send(uint64_t amount) {
    for (const uint32_t move : way_) amount = std::min(amount, roomFor(move));
    for (const uint32_t move : way_) flows_[move / 2] += move % 2 == 0 ? amount : -amount;
    return amount;
  }

  // Puts in `way_` a cycle that has room, and of which `move` is part.
  bool findCycle(uint32_t move) {
    const uint32_t start = endOf(move), end = endOf(move ^ 1);
    way_.clear();
    if (roomFor(move) == 0) return false;
    if (start != end && !findWay(start, move / 2, [&](uint32_t at) { return at == end; })) {
      return false;
    }
    way_.push_back(move);
    for (const uint32_t each : way_) varies_[each / 2] = true;
    return true;
  }

  Count leastOnCycle(uint32_t arc) {
    const Count given = {arcs_[arc].range.least, Certainty::kLowerBound};
    if (flows_[arc] == given.value) return given;  // The cycle can only be one that raises it.
    while (findCycle(2 * arc + 1)) send(UINT64_MAX);
    const bool varies = varies_[arc] || findCycle(2 * arc);
    if (steps_left_ == 0) return given;
    return {flows_[arc], varies ? Certainty::kLowerBound : Certainty::kExact};
  }

  // Nodes get one number if each can reach the other by moves that have room (Kosaraju). Sending
  // flow round a cycle does not change that.
  std::vector<uint32_t> findComponents() const {
    std::vector<uint32_t> finished;
    std::vector<bool> seen(moves_.size());
    std::vector<std::pair<uint32_t, size_t>> open;
    for (uint32_t root = 0; root < moves_.size(); ++root) {
      if (!seen[root]) open.emplace_back(root, 0);
      while (!open.empty()) {
        const auto [node, next] = open.back();
        seen[node] = true;
        ++open.back().second;
        if (next == moves_[node].size()) {
          finished.push_back(node);
          open.pop_back();
        } else if (const uint32_t move = moves_[node][next];
                   roomFor(move) > 0 && !seen[endOf(move)]) {
          open.emplace_back(endOf(move), 0);
        }
      }
    }
    std::ranges::reverse(finished);
    std::vector<uint32_t> component(moves_.size(), kNone);
    for (const uint32_t root : finished) {
      for (std::vector<uint32_t> pending{root}; !pending.empty();) {
        const uint32_t node = pending.back();
        pending.pop_back();
        if (component[node] != kNone) continue;
        component[node] = root;
        for (const uint32_t move : moves_[node]) {
          if (roomFor(move ^ 1) > 0) pending.push_back(endOf(move));
        }
      }
    }
    return component;
  }

  std::span<const FlowArc> arcs_;
  uint64_t steps_left_;
  std::vector<uint64_t> flows_;
  std::vector<std::vector<uint32_t>> moves_;  // From each node.
  std::vector<uint32_t> came_by_;             // During a search: the move that reached each node.
  std::vector<uint32_t> way_;
  std::vector<bool> varies_;  // The arc was on some cycle.
};

}  // namespace

std::optional<std::vector<Count>> leastFlows(uint32_t nodes, std::span<const FlowArc> arcs,
                                             uint64_t most_steps) {
  FlowNetwork network(nodes, arcs, most_steps);
  if (!network.balance()) return std::nullopt;
  return network.leastOfEach();
}

}  // namespace pathprof
