// An estimate is marked, and has no more digits than are known.
#include "tools/model/count_words.h"

#include <gtest/gtest.h>

namespace pathprof {
namespace {

Count estimate(uint64_t value, float error) { return {value, Certainty::kEstimate, {error / 2}}; }

TEST(CountWords, EachCertaintyHasItsMark) {
  EXPECT_EQ(formatCount({1234}), "1,234");
  EXPECT_EQ(formatCount({1234, Certainty::kLowerBound}), ">=1,234");
  EXPECT_EQ(formatCount({1234, Certainty::kApproximate}), "~1,234");
  EXPECT_EQ(formatCount(estimate(1234, 300) += {0, Certainty::kLowerBound}), ">=~1,200");
}

TEST(CountWords, AnEstimateLosesTheDigitsThatItsErrorCovers) {
  EXPECT_EQ(countedWithError(estimate(1'234'567, 2'400), "time"), "~1,235,000 ±3,000 times");
  EXPECT_EQ(countedWithError(estimate(1'234'567, 150'000), "time"), "~1,230,000 ±150,000 times");
  EXPECT_EQ(formatCount(estimate(1'734, 4'000)), "~~2,000");
  EXPECT_EQ(formatCount(estimate(3, 4'000)), "~~3");
}

TEST(CountWords, SoDoesAShare) {
  EXPECT_EQ(formatShare({753}, {1000}), "75.3%");
  EXPECT_EQ(formatShare(estimate(75'300, 100), estimate(100'000, 200)), "~75.3%");
  EXPECT_EQ(formatShare(estimate(75'300, 6'000), estimate(100'000, 9'000)), "~75%");
  EXPECT_EQ(formatShare(estimate(3'000, 4'000), estimate(4'000, 7'000)), "~~80%");
  EXPECT_EQ(formatShare(estimate(0, 2'000), estimate(4'000, 5'000)), "not seen");
}

TEST(CountWords, ManyThingsThatWereNotSeenAreNoMoreInDoubtThanOne) {
  Count sum = estimate(5'000, 600);
  for (int i = 0; i < 100; ++i) sum += {0, Certainty::kEstimate, {.unseen = 400}};
  EXPECT_EQ(formatError(sum), "±1,000");
}

}  // namespace
}  // namespace pathprof
