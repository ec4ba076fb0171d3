// The counts of the chords give those of all edges, and no fewer counters would.
#include "pass/graph/spanning_tree.h"

#include <algorithm>
#include <optional>

#include <gmock/gmock.h>

#include "test/unit/pass/graph/random_graph.h"

namespace pathprof {
namespace {

using testing::ElementsAre;
using Counts = std::vector<std::optional<int64_t>>;

struct Flow {
  Counts edges;
  std::vector<int64_t> exits;  // For each block.
};

// Sums random walks from the entry and from the blocks that restart. Endless ones are left out.
Flow randomFlow(const FlowGraph& graph, Dice& dice) {
  Flow flow = {Counts(graph.edges.size(), 0), std::vector<int64_t>(graph.blocks.size())};
  for (int walk = 0; walk < 40; walk++) {
    uint32_t block = dice() % graph.blocks.size();
    if (!graph.blocks[block].restarts) block = 0;
    std::vector<uint32_t> taken;
    while (!graph.blocks[block].out.empty() && taken.size() < 200) {
      const std::vector<uint32_t>& out = graph.blocks[block].out;
      block = graph.edges[taken.emplace_back(out[dice() % out.size()])].to;
    }
    if (!graph.blocks[block].out.empty()) continue;
    for (const uint32_t edge : taken) ++*flow.edges[edge];
    flow.exits[block]++;
  }
  return flow;
}

// Fills in each edge that is the only unknown in a block's equation, until there is none.
Counts solve(const FlowGraph& graph, Counts counts, const std::vector<int64_t>& exits) {
  for (size_t round = 0; round < graph.blocks.size(); round++) {
    for (uint32_t index = 1; index < graph.blocks.size(); index++) {
      const FlowGraph::Block& block = graph.blocks[index];
      int64_t surplus = -exits[index];
      std::vector<uint32_t> unknown;
      for (const uint32_t edge : block.in) surplus += counts[edge].value_or(0);
      for (const uint32_t edge : block.out) surplus -= counts[edge].value_or(0);
      for (const auto* edges : {&block.in, &block.out}) {
        std::ranges::copy_if(*edges, std::back_inserter(unknown),
                             [&](uint32_t edge) { return !counts[edge]; });
      }
      if (block.restarts || unknown.size() != 1) continue;
      counts[unknown[0]] = graph.edges[unknown[0]].from == index ? surplus : -surplus;
    }
  }
  return counts;
}

TEST(SpanningTree, ChordsOfRandomGraphsGiveEveryEdge) {
  for (uint64_t seed = 0; seed < 2000; seed++) {
    Dice dice(seed);
    const FlowGraph graph = randomGraph(dice, 20);
    const Flow flow = randomFlow(graph, dice);
    const std::vector<uint32_t> chords = findChords(graph);
    Counts counted(graph.edges.size());
    for (const uint32_t edge : chords) counted[edge] = flow.edges[edge];
    ASSERT_EQ(solve(graph, counted, flow.exits), flow.edges) << seed;

    const size_t equations =
        std::ranges::count(graph.blocks, false, &FlowGraph::Block::restarts) - 1;
    ASSERT_EQ(chords.size(), graph.edges.size() - equations) << seed;
  }
}

TEST(SpanningTree, CountsTheColdestEdge) {
  FlowGraph graph = graphOf(4, {{0, 1}, {0, 2}, {1, 3}, {2, 3}});
  graph.edges[0].weight = graph.edges[2].weight = 99;
  graph.edges[1].weight = 2;
  graph.edges[3].weight = 1;
  EXPECT_THAT(findChords(graph), ElementsAre(3));
}

TEST(SpanningTree, AvoidsAnEdgeThatCannotCarryCode) {
  FlowGraph graph = graphOf(3, {{0, 1}, {0, 2}, {1, 2}});
  graph.edges[0].weight = 99;
  graph.edges[2].weight = 98;
  EXPECT_THAT(findChords(graph), ElementsAre(1));
  graph.edges[1].carries_code = false;
  EXPECT_THAT(findChords(graph), ElementsAre(2));
}

}  // namespace
}  // namespace pathprof
