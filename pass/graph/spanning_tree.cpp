#include "pass/graph/spanning_tree.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace pathprof {

std::vector<uint32_t> findChords(const FlowGraph& graph) {
  std::vector<uint32_t> leaders(graph.blocks.size());
  for (uint32_t block = 0; block < leaders.size(); block++) {
    leaders[block] = graph.blocks[block].restarts || graph.blocks[block].leaks ? 0 : block;
  }
  const auto leader_of = [&](uint32_t block) {
    while (leaders[block] != block) block = leaders[block] = leaders[leaders[block]];
    return block;
  };

  // A counter on an edge between a branch and a join needs a block of its own, and so a jump.
  const auto cost = [&](uint32_t index) {
    const FlowGraph::Edge& edge = graph.edges[index];
    const bool critical =
        graph.blocks[edge.from].out.size() > 1 && graph.blocks[edge.to].in.size() > 1;
    return std::pair(critical && !edge.carries_code,
                     static_cast<double>(edge.weight) * (critical ? 2.5 : 1));
  };
  std::vector<uint32_t> edges(graph.edges.size());
  std::iota(edges.begin(), edges.end(), 0);
  std::ranges::stable_sort(edges, std::greater(), cost);

  std::vector<uint32_t> chords;
  for (const uint32_t edge : edges) {
    const uint32_t from = leader_of(graph.edges[edge].from), to = leader_of(graph.edges[edge].to);
    if (from == to || graph.blocks[graph.edges[edge].to].restarts) {
      chords.push_back(edge);
    } else {
      leaders[from] = to;
    }
  }
  std::ranges::sort(chords);
  return chords;
}

}  // namespace pathprof
