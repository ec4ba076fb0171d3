#include "pass/graph/outcomes.h"

#include <algorithm>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "test/unit/pass/graph/random_graph.h"

namespace pathprof {
namespace {

using testing::ElementsAre;
using testing::Optional;
using Kind = DecisionTable::Kind;

Outcome yes(uint32_t decision) { return {decision, Outcome::kYes}; }
Outcome no(uint32_t decision) { return {decision, Outcome::kNo}; }

// Node i makes the decision i, and goes to the first or the second of its pair. Two exits follow.
struct Ladder {
  explicit Ladder(const std::vector<std::pair<uint32_t, uint32_t>>& targets) {
    for (const auto& [if_yes, if_no] : targets) {
      const uint32_t id = table.add({});
      region.nodes.push_back({{{if_yes, {yes(id)}}, {if_no, {no(id)}}}});
    }
    region.nodes.insert(region.nodes.end(), 2, {.is_exit = true});
  }

  DecisionTable table;
  Region region;
};

TEST(Collapse, NestsMergedBranchesAsTheSourceDoes) {
  Ladder ladder({{1, 4}, {3, 2}, {3, 4}});  // a && (b || c)
  const auto exits = collapse(ladder.region, ladder.table);
  EXPECT_THAT(ladder.table[3].operands, ElementsAre(no(1), no(2)));
  EXPECT_THAT(ladder.table[4].operands, ElementsAre(yes(0), no(3)));
  EXPECT_THAT(exits[3], Optional(ElementsAre(yes(4))));
  EXPECT_THAT(exits[4], Optional(ElementsAre(no(4))));
}

TEST(Collapse, DropsADecisionWhoseArmsMeet) {
  Ladder ladder({{1, 1}, {2, 3}});
  const auto exits = collapse(ladder.region, ladder.table);
  EXPECT_THAT(exits[2], Optional(ElementsAre(yes(1))));
  EXPECT_TRUE(ladder.table[0].partial);
  EXPECT_FALSE(ladder.table[1].partial);
}

TEST(Collapse, CancelsAWithdrawalWithItsOutcome) {
  Ladder ladder({{2, 1}, {2, 3}});
  ladder.region.nodes[0].edges[1].outcomes.push_back({1, Outcome::kNo, /*withdraws=*/true});
  const auto exits = collapse(ladder.region, ladder.table);
  EXPECT_THAT(exits[2], Optional(ElementsAre(yes(0))));
  EXPECT_THAT(exits[3], Optional(ElementsAre(no(0))));
}

TEST(Collapse, UnitesTheArmsOfASwitchThatMeet) {
  DecisionTable table;
  table.add({Kind::kManyWay});
  const Region region{{{{{1, {{0, 0}}}, {2, {{0, 1}}}, {1, {{0, 2}}}}}, {{}, true}, {{}, true}}};
  const auto exits = collapse(region, table);
  EXPECT_THAT(table.sourceArms(exits[1]->at(0).arm), ElementsAre(0, 2));
  EXPECT_FALSE(table[0].partial);
}

bool cameAbout(DecisionTable& table, const Outcome& outcome, const Outcomes& way) {
  if (table[outcome.decision].kind != Kind::kAllOf) return std::ranges::count(way, outcome) > 0;
  const bool all = std::ranges::all_of(table[outcome.decision].operands, [&](const Outcome& each) {
    return cameAbout(table, each, way);
  });
  return all == (outcome.arm == Outcome::kYes);
}

TEST(Collapse, SaysOnlyWhatIsTrueAndAllOfWhatIsNotPartial) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Dice dice(seed);
    const uint32_t size = 1 + dice() % 8;
    std::vector<std::pair<uint32_t, uint32_t>> targets;
    for (uint32_t i = 0; i < size; i++) {
      targets.emplace_back(i + 1, i + 1 + dice() % (size + 1 - i));
      if (dice() % 2 == 0) std::swap(targets[i].first, targets[i].second);
    }
    Ladder ladder(targets);
    const auto exits = collapse(ladder.region, ladder.table);
    for (int walk = 0; walk < 32; walk++) {
      Outcomes way;
      uint32_t node = 0;
      while (node < size) {
        const Region::Edge& edge = ladder.region.nodes[node].edges[dice() % 2];
        way.push_back(edge.outcomes[0]);
        node = edge.to;
      }
      for (const Outcome& told : *exits[node]) RC_ASSERT(cameAbout(ladder.table, told, way));
      for (const Outcome& made : way) {
        RC_ASSERT(ladder.table[made.decision].partial ||
                  std::ranges::count(*exits[node], made) == 1);
      }
    }
  }));
}

}  // namespace
}  // namespace pathprof
