// Block and edge counts from paths and from edge counters.
#include "tools/model/graph_counts.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <rapidcheck/gtest.h>

#include "proto/module.pb.h"
#include "tools/model/dominators.h"

namespace pathprof {
namespace {

using testing::ElementsAre;
using Counters = std::vector<uint64_t>;

proto::Graph parse(const std::string& text) {
  proto::Graph graph;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &graph));
  return graph;
}

// A loop at block 1 whose body, block 2, may run block 3. The paths are 0: entry to the loop;
// 1: around through block 3; 2: around without it; 3: out.
constexpr const char* kLoopWithPaths = R"(
  paths: 4 array_paths: 3
  blocks { start: 0 edges { to: 1 } }
  blocks { start: 1 edges { to: 2 } edges { to: 4 value: 2 } }
  blocks { edges { to: 3 } edges { to: 1 value: 1 } }
  blocks { edges { to: 1 } }
  blocks {})";

constexpr const char* kLoopWithEdges = R"(
  blocks { edges { to: 1 } }
  blocks { edges { to: 2 } edges { to: 4 } }
  blocks { edges { to: 3 } edges { to: 1 counter: 0 } }
  blocks { edges { to: 1 counter: 1 } }
  blocks { counter: 2 })";

TEST(GraphCounts, PathsAndEdgeCountersGiveTheSameCounts) {
  const std::vector<PathCount> keyed{{3, 2}};
  for (const GraphCounts& counts : {solveGraph(parse(kLoopWithPaths), Counters{2, 3, 7}, keyed, 2),
                                    solveGraph(parse(kLoopWithEdges), Counters{7, 3, 2}, {}, 2)}) {
    EXPECT_THAT(counts.blocks, ElementsAre(2, 12, 10, 3, 2));
    EXPECT_THAT(counts.edges, ElementsAre(2, 10, 2, 3, 7, 3));
    EXPECT_EQ(counts.certainty, Certainty::kExact);
  }
}

TEST(GraphCounts, SumsAPathThatIsInBothArrayAndTable) {
  const std::vector<PathCount> keyed{{1, 10}};
  const GraphCounts counts = solveGraph(parse(kLoopWithPaths), Counters{1, 3, 7}, keyed, 1);
  ASSERT_EQ(counts.paths.size(), 3);
  EXPECT_EQ(counts.paths[0].number, 1);
  EXPECT_EQ(counts.paths[0].count, 13);
}

TEST(GraphCounts, AnUnfinishedPathMakesLowerBounds) {
  const GraphCounts counts = solveGraph(parse(kLoopWithPaths), Counters{1, 0, 5}, {}, 1);
  EXPECT_EQ(counts.unfinished, 1);
  EXPECT_EQ(counts.certainty, Certainty::kLowerBound);
  EXPECT_THAT(counts.blocks, ElementsAre(1, 6, 5, 0, 0));
}

TEST(GraphCounts, APathThatEndsInTwoProcessesIsNotUnfinished) {
  const std::vector<PathCount> keyed{{3, 2}};
  const GraphCounts counts = solveGraph(parse(kLoopWithPaths), Counters{1}, keyed, 1);
  EXPECT_EQ(counts.unfinished, 0);
  EXPECT_EQ(counts.certainty, Certainty::kApproximate);
}

TEST(GraphCounts, AnAbandonedFrameMakesEdgeCountsApproximateButNotZero) {
  const GraphCounts counts = solveGraph(parse(kLoopWithEdges), Counters{5, 0, 0}, {}, 1);
  EXPECT_EQ(counts.certainty, Certainty::kApproximate);
  EXPECT_THAT(counts.blocks, ElementsAre(1, 5, 5, 0, 0));
}

TEST(GraphCounts, ABlockThatRanRaisesItsDominatorsAndTheirOnlyEntrances) {
  const proto::Graph graph = parse(kLoopWithPaths);
  GraphCounts counts = solveGraph(graph, {}, {}, 1);
  markAsRun(graph, std::vector<uint32_t>{3}, counts);
  EXPECT_THAT(counts.blocks, ElementsAre(1, 1, 1, 1, 0));
  EXPECT_THAT(counts.edges, ElementsAre(0, 1, 0, 1, 0, 0));
}

std::vector<bool> reachableWithout(const proto::Graph& graph, uint32_t removed) {
  std::vector<bool> reached(graph.blocks_size());
  for (std::vector<uint32_t> pending{0}; !pending.empty();) {
    const uint32_t block = pending.back();
    pending.pop_back();
    if (block == removed || reached[block]) continue;
    reached[block] = true;
    for (const proto::Edge& edge : graph.blocks(block).edges()) pending.push_back(edge.to());
  }
  return reached;
}

RC_GTEST_PROP(Dominators, AreTheBlocksThatCannotBeAvoided, ()) {
  const auto below = [](uint32_t limit) {
    return *rc::gen::resize(100, rc::gen::inRange(0U, limit));
  };
  const uint32_t size = 1 + below(12);
  proto::Graph graph;
  for (uint32_t i = 0; i < size; ++i) {
    proto::Block* block = graph.add_blocks();
    for (uint32_t edges = below(4); edges > 0; --edges) block->add_edges()->set_to(below(size));
  }
  const std::vector<uint32_t> dominator = immediateDominators(graph);
  const std::vector<bool> reachable = reachableWithout(graph, kNone);
  for (uint32_t removed = 0; removed < size; ++removed) {
    const std::vector<bool> reached = reachableWithout(graph, removed);
    for (uint32_t block = 0; block < size; ++block) {
      uint32_t up = block;
      while (up != kNone && up != removed) up = dominator[up];
      if (reachable[block]) RC_ASSERT((up == removed) == !reached[block]);
    }
  }
}

}  // namespace
}  // namespace pathprof
