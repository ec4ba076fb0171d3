// How a function's samples correct what each of its contexts is expected to take.
#include "tools/model/short_call_pace.h"

#include <array>

#include <gtest/gtest.h>

namespace pathprof {
namespace {

constexpr double kMillisecond = 1e6;

// Two contexts of one function, and one of another.
std::array<Pool, 3> corrected(uint64_t tick_ns) {
  std::array pools = {Pool{.ticks = 4, .expected_ns = 30 * kMillisecond},
                      Pool{.expected_ns = 60 * kMillisecond},
                      Pool{.ticks = 10, .expected_ns = 40 * kMillisecond}};
  constexpr std::array<FunctionId, 3> kFunctions = {7, 7, 8};
  ShortCallPace pace(tick_ns);
  pace.add(pools, kFunctions);
  pace.correct(pools, kFunctions);
  return pools;
}

TEST(ShortCallPace, SamplesInOneContextCorrectAllOfTheFunctions) {
  const std::array<Pool, 3> pools = corrected(4 * kMillisecond);
  EXPECT_NEAR(pools[0].expected_ns + pools[1].expected_ns, 19 * kMillisecond, 0.5 * kMillisecond);
  EXPECT_DOUBLE_EQ(pools[1].expected_ns, 2 * pools[0].expected_ns);
}

TEST(ShortCallPace, AnExpectationThatItsSamplesBearOutStays) {
  EXPECT_DOUBLE_EQ(corrected(4 * kMillisecond)[2].expected_ns, 40 * kMillisecond);
}

TEST(ShortCallPace, WithNoTickNothingIsCorrected) {
  EXPECT_EQ(corrected(0)[1].expected_ns, 60 * kMillisecond);
}

}  // namespace
}  // namespace pathprof
