// A depth-first search finds the edges that lead back to a block that is still open, which is then
// a head. Its loop is the blocks beneath it in that search that can reach such an edge without
// passing it (Havlak, 1997). So a loop that can be entered in its middle has a head too, and every
// head is a block where paths begin. Inner loops are found first, and then stand as one block.
#include "tools/paths/loop_forest.h"

#include <numeric>
#include <utility>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

struct Search {
  explicit Search(const proto::Graph& graph)
      : first(graph.blocks_size(), kNone), end(first), sources(first.size()) {
    std::vector<std::pair<uint32_t, int>> stack = {{0, 0}};
    first[0] = 0;
    order.push_back(0);
    while (!stack.empty()) {
      const auto [block, next] = stack.back();
      if (next == graph.blocks(block).edges_size()) {
        end[block] = order.size();
        stack.pop_back();
        continue;
      }
      ++stack.back().second;
      const uint32_t to = graph.blocks(block).edges(next).to();
      sources[to].push_back(block);
      if (first[to] != kNone) continue;
      first[to] = order.size();
      order.push_back(to);
      stack.emplace_back(to, 0);
    }
  }

  bool isBeneath(uint32_t block, uint32_t head) const {
    return first[block] >= first[head] && first[block] < end[head];
  }

  std::vector<uint32_t> order;
  std::vector<uint32_t> first;  // A block's place in `order`, and the end of those beneath it.
  std::vector<uint32_t> end;
  std::vector<std::vector<uint32_t>> sources;
};

}  // namespace

LoopForest::LoopForest(const proto::Graph& graph) : innermost(graph.blocks_size(), kNone) {
  const Search search(graph);
  std::vector<uint32_t> stands_as(innermost.size());
  std::iota(stands_as.begin(), stands_as.end(), 0);
  const auto find = [&](uint32_t block) {
    while (stands_as[block] != block) block = stands_as[block] = stands_as[stands_as[block]];
    return block;
  };
  std::vector<uint32_t> pending;
  for (size_t place = search.order.size(); place-- > 0;) {
    const uint32_t head = search.order[place];
    const auto add_sources = [&](uint32_t block) {
      for (const uint32_t from : search.sources[block]) {
        if (search.isBeneath(from, head)) pending.push_back(from);
      }
    };
    add_sources(head);
    if (pending.empty()) continue;
    const uint32_t loop = innermost[head] = loops.size();
    loops.push_back({head});
    while (!pending.empty()) {
      const uint32_t block = find(pending.back());
      pending.pop_back();
      if (block == head) continue;
      (innermost[block] == kNone ? innermost[block] : loops[innermost[block]].parent) = loop;
      stands_as[block] = head;
      add_sources(block);
    }
  }
}

bool LoopForest::contains(uint32_t loop, uint32_t block) const {
  uint32_t around = innermost[block];
  while (around < loop) around = loops[around].parent;
  return around == loop;
}

uint32_t LoopForest::headedBy(uint32_t block) const {
  const uint32_t loop = innermost[block];
  return loop != kNone && loops[loop].head == block ? loop : kNone;
}

uint32_t LoopForest::outermost(uint32_t block) const {
  uint32_t loop = innermost[block];
  while (loop != kNone && loops[loop].parent != kNone) loop = loops[loop].parent;
  return loop;
}

}  // namespace pathprof
