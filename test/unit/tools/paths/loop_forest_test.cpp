#include "tools/paths/loop_forest.h"

#include <random>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

proto::Graph graphWith(const std::vector<std::vector<uint32_t>>& targets) {
  proto::Graph graph;
  for (const std::vector<uint32_t>& own : targets) {
    proto::Block& block = *graph.add_blocks();
    for (const uint32_t to : own) block.add_edges()->set_to(to);
  }
  return graph;
}

TEST(LoopForest, NestsLoops) {
  const LoopForest forest(graphWith({{1}, {2, 4}, {2, 3}, {1}, {}}));
  EXPECT_THAT(forest.innermost, testing::ElementsAre(kNone, 1, 0, 1, kNone));
  EXPECT_EQ(forest.outermost(2), forest.headedBy(1));
  EXPECT_FALSE(forest.contains(0, 3));
}

TEST(LoopForest, GivesOneHeadToALoopWithTwoEntrances) {
  const LoopForest forest(graphWith({{1, 2}, {2}, {1, 3}, {}}));
  EXPECT_THAT(forest.innermost, testing::ElementsAre(kNone, 0, 0, kNone));
}

TEST(LoopForest, HoldsJustTheBlocksThatCanRunTwice) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    std::mt19937_64 dice(seed);
    const uint32_t size = 2 + dice() % 12;
    std::vector<std::vector<uint32_t>> targets(size);
    for (uint32_t to = 1; to < size; ++to) targets[dice() % to].push_back(to);
    for (uint32_t more = dice() % size; more > 0; --more) {
      targets[dice() % size].push_back(1 + dice() % (size - 1));
    }
    const LoopForest forest(graphWith(targets));
    for (uint32_t block = 0; block < size; ++block) {
      std::vector<bool> reached(size);
      for (std::vector<uint32_t> pending = targets[block]; !pending.empty();) {
        const uint32_t next = pending.back();
        pending.pop_back();
        if (!reached[next])
          pending.insert(pending.end(), targets[next].begin(), targets[next].end());
        reached[next] = true;
      }
      RC_ASSERT(reached[block] == (forest.innermost[block] != kNone));
    }
  }));
}

}  // namespace
}  // namespace pathprof
