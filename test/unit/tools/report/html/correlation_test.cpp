// Which pairs of branches are said to go together.
#include "tools/report/html/correlation.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace pathprof {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

// A path through a row of branches: block i is left by the edge `edges[i]`.
Path through(const std::vector<uint32_t>& edges, uint64_t count) {
  Path path{.count = count, .steps = {}};
  for (uint32_t block = 0; block < edges.size(); ++block)
    path.steps.push_back({block, edges[block]});
  return path;
}

std::vector<Correlation> pairsIn(const std::vector<Path>& paths, size_t limit = 8) {
  return correlatedBranches(paths, limit);
}

TEST(Correlation, FindsBranchesThatGoOppositeWays) {
  const auto pairs = pairsIn({through({0, 1}, 600), through({1, 0}, 300), through({1, 1}, 100)});
  ASSERT_THAT(pairs, SizeIs(1));
  const Correlation& pair = pairs[0];
  EXPECT_EQ(pair.first.block, 0);
  EXPECT_EQ(pair.second.block, 1);
  EXPECT_NE(pair.first.edge, pair.second.edge);
  const std::vector<uint64_t> table = {pair.both, pair.with_first, pair.second_alone,
                                       pair.without_first};
  EXPECT_THAT(table, testing::AnyOf(testing::ElementsAre(600, 600, 100, 400),
                                    testing::ElementsAre(300, 400, 0, 600)));
}

TEST(Correlation, NeverPairsIndependentBranches) {
  EXPECT_TRUE(rc::check([] {
    const auto weights =
        rc::gen::container<std::vector<uint64_t>>(3, rc::gen::inRange<uint64_t>(1, 100000));
    const std::vector<uint64_t> first = *weights;
    const std::vector<uint64_t> second = *weights;
    std::vector<Path> paths;
    paths.reserve(9);
    for (uint32_t i = 0; i < 9; ++i)
      paths.push_back(through({i / 3, i % 3}, first[i / 3] * second[i % 3]));
    RC_ASSERT(pairsIn(paths).empty());
  }));
}

TEST(Correlation, DoesNotPairABranchWithOneThatItGuards) {
  EXPECT_THAT(pairsIn({through({0}, 1000), through({1, 0}, 500), through({1, 1}, 500)}), IsEmpty());
}

TEST(Correlation, IgnoresWhatChanceCouldGive) {
  EXPECT_THAT(pairsIn({through({0, 0}, 3), through({1, 1}, 3)}), IsEmpty());
}

TEST(Correlation, IgnoresAWayThatIsAlmostNeverTaken) {
  EXPECT_THAT(pairsIn({through({0, 0}, 1000000), through({1, 1}, 20)}), IsEmpty());
}

TEST(Correlation, KeepsTheStrongestPairs) {
  // Block 2 always follows block 0, and block 1 does so three times in four.
  const auto pairs = pairsIn({through({0, 0, 0}, 300), through({0, 1, 0}, 100),
                              through({1, 1, 1}, 300), through({1, 0, 1}, 100)},
                             1);
  ASSERT_THAT(pairs, SizeIs(1));
  EXPECT_EQ(pairs[0].first.block, 0);
  EXPECT_EQ(pairs[0].second.block, 2);
}

}  // namespace
}  // namespace pathprof
