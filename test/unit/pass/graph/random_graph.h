// Graphs for the tests of pass/graph.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <utility>

#include "pass/graph/flow_graph.h"

namespace pathprof {

using Dice = std::mt19937_64;

inline FlowGraph graphOf(uint32_t blocks,
                         std::initializer_list<std::pair<uint32_t, uint32_t>> edges) {
  FlowGraph graph;
  graph.blocks.resize(blocks);
  for (const auto& [from, to] : edges) graph.addEdge({from, to});
  return graph;
}

// A tree by which the entry reaches every block, and then edges between any two. So there are
// self-loops, loops with several entries, loops with no way out, and edges that join the same
// blocks.
inline FlowGraph randomGraph(Dice& dice, uint32_t most_blocks) {
  const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(dice() % limit); };
  const uint32_t size = 1 + below(most_blocks);
  FlowGraph graph;
  graph.blocks.resize(size);
  for (uint32_t to = 1; to < size; to++) {
    graph.addEdge({below(2) == 0 ? to - 1 : below(to), to, below(100)});
    graph.blocks[to].restarts = below(20) == 0;
  }
  for (uint32_t more = size > 1 ? below(2 * size) : 0; more > 0; more--) {
    uint32_t from = below(size), to = 1 + below(size - 1);
    if (from > to && below(3) != 0) std::swap(from, to);
    graph.addEdge({from, to, below(100)});
  }
  return graph;
}

// `count` blocks in a row, each joined to the next by two edges: 2^count paths.
inline FlowGraph ladder(uint32_t count) {
  FlowGraph graph;
  graph.blocks.resize(count + 1);
  for (uint32_t i = 0; i < 2 * count; i++) graph.addEdge({i / 2, i / 2 + 1});
  return graph;
}

}  // namespace pathprof
