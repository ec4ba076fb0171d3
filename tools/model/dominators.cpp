// When a block is known to have run, so did each block that all ways to it pass through: its
// dominators. With the edges A->B, A->C, B->D and C->D, the nearest dominator of D is A, since
// either of B and C can be avoided.
//
// This is the iterative algorithm of Cooper, Harvey and Kennedy. A block's dominator is the nearest
// common ancestor of its predecessors in the tree so far, repeated until nothing changes. A guess
// only ever moves up that tree, so the loop ends.
#include "tools/model/dominators.h"

#include <ranges>
#include <utility>

#include "proto/module.pb.h"
#include "tools/model/figures.h"

namespace pathprof {
namespace {

std::vector<uint32_t> postorder(const proto::Graph& graph) {
  std::vector<uint32_t> order;
  std::vector<bool> seen(graph.blocks_size());
  std::vector<std::pair<uint32_t, int>> stack{{0, 0}};
  seen[0] = true;
  while (!stack.empty()) {
    auto& [block, next] = stack.back();
    if (next == graph.blocks(block).edges_size()) {
      order.push_back(block);
      stack.pop_back();
      continue;
    }
    const uint32_t to = graph.blocks(block).edges(next++).to();
    if (!seen[to]) stack.emplace_back(to, 0);
    seen[to] = true;
  }
  return order;
}

}  // namespace

std::vector<uint32_t> immediateDominators(const proto::Graph& graph) {
  const std::vector<uint32_t> order = postorder(graph);
  std::vector<uint32_t> rank(graph.blocks_size());
  for (uint32_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

  std::vector<uint32_t> dominator(graph.blocks_size(), kNone);
  const auto common_ancestor = [&](uint32_t a, uint32_t b) {
    while (a != b) {
      if (rank[a] > rank[b]) std::swap(a, b);
      a = dominator[a];
    }
    return a;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (const uint32_t from : order | std::views::reverse) {
      for (const proto::Edge& edge : graph.blocks(from).edges()) {
        if (edge.to() == 0) continue;
        uint32_t& known = dominator[edge.to()];
        const uint32_t found = known == kNone ? from : common_ancestor(known, from);
        changed |= std::exchange(known, found) != found;
      }
    }
  }
  return dominator;
}

}  // namespace pathprof
