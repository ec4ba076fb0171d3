// Which calls are typical, and how the slow ones are grouped.
#include "tools/latency/tiers.h"

#include <gmock/gmock.h>

namespace pathprof {
namespace {

using testing::ElementsAre;

Tiers tiersOf(const std::vector<BandCalls>& bands) { return findTiers(bands); }

TEST(Tiers, ARareHumpIsNotDilutedByOrdinaryCalls) {
  const Tiers tiers =
      tiersOf({{30, 90000}, {31, 9000}, {33, 700}, {45, 98}, {68, 120}, {69, 80}, {84, 2}});
  EXPECT_EQ(tiers.typical, (BandRange{0, 1}));
  EXPECT_THAT(tiers.slow, ElementsAre(BandRange{6, 7}, BandRange{4, 6}, BandRange{3, 4}));
}

TEST(Tiers, ALargeHumpIsTakenWhole) {
  EXPECT_THAT(tiersOf({{30, 950}, {60, 20}, {61, 20}, {62, 10}}).slow,
              ElementsAre(BandRange{1, 4}));
}

TEST(Tiers, ASmoothTailEndsAtOnePercent) {
  EXPECT_THAT(tiersOf({{30, 900}, {35, 60}, {36, 30}, {37, 8}, {38, 3}}).slow,
              ElementsAre(BandRange{3, 5}));
}

TEST(Tiers, ASecondHumpIsNotTypical) {
  const Tiers tiers = tiersOf({{30, 55}, {60, 45}});
  EXPECT_EQ(tiers.typical, (BandRange{0, 1}));
  EXPECT_THAT(tiers.slow, ElementsAre(BandRange{1, 2}));
}

TEST(Tiers, EqualCallsHaveNoSlowOnes) {
  EXPECT_THAT(tiersOf({{30, 7}}).slow, ElementsAre());
  EXPECT_THAT(tiersOf({}).slow, ElementsAre());
}

}  // namespace
}  // namespace pathprof
