// Figures as the text views write them.
#include "tools/report/text/report.h"

#include <gtest/gtest.h>

namespace pathprof {
namespace {

TEST(Figures, DurationsHaveThreeDigits) {
  EXPECT_EQ(formatDuration(999), "999 ns");
  EXPECT_EQ(formatDuration(999'600), "1.00 ms");
  EXPECT_EQ(formatDuration(9'996'000), "10.0 ms");
  EXPECT_EQ(formatDuration(7.2e12), "7200 s");
}

TEST(Figures, PercentagesNeverRoundToNoneOrAll) {
  EXPECT_EQ(formatPercent(1e-9), "<0.1%");
  EXPECT_EQ(formatPercent(0.99999), "99.9%");
  EXPECT_EQ(formatPercent(1), "100%");
}

}  // namespace
}  // namespace pathprof
