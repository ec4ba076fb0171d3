// With estimates, a comparison finds no change in noise, and its gate owns up to what it cannot
// tell.
#include <gtest/gtest.h>

#include "test/unit/tools/model/light_program.h"
#include "tools/compare/gate.h"

namespace pathprof {
namespace {

struct Verdicts {
  int failed = 0;
  int passed_in_silence = 0;
  int paths_moved = 0;
};

// Of 40 comparisons with a limit of 30%, where `walk` is called `growth` times as often.
Verdicts judgeMany(int calls, double growth, double new_rare = 0.1) {
  Verdicts verdicts;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const Profile before = LightProgram(5, 2 * seed).walk(calls, 4, 0.1).profile();
    const Profile after =
        LightProgram(5, 2 * seed + 1).walk(static_cast<int>(calls * growth), 4, new_rare).profile();
    const Comparison comparison = compareProfiles(before, after);
    const Gate gate{.percent = 30};
    const bool failed = !findRegressions(comparison, gate)->empty();
    verdicts.failed += failed ? 1 : 0;
    verdicts.passed_in_silence += !failed && findUndecided(comparison, gate).empty() ? 1 : 0;
    verdicts.paths_moved += comparison.functions.at(0).path_shift > 0 ? 1 : 0;
  }
  return verdicts;
}

TEST(GateOnEstimates, DoesNotFailOnNoise) {
  const Verdicts rough = judgeMany(30, 1);
  EXPECT_EQ(rough.failed, 0);
  EXPECT_LE(rough.paths_moved, 1);
  EXPECT_GE(judgeMany(5000, 1).passed_in_silence, 38);
}

TEST(GateOnEstimates, FailsOnGrowthOrSaysThatItCannotTell) {
  const Verdicts rough = judgeMany(30, 1.5);
  EXPECT_LT(rough.failed, 10);
  EXPECT_LE(rough.passed_in_silence, 1);
  EXPECT_EQ(judgeMany(3000, 2).failed, 40);
}

TEST(GateOnEstimates, ARealChangeOfPathsIsFound) {
  EXPECT_EQ(judgeMany(1500, 1, 0.6).paths_moved, 40);
}

}  // namespace
}  // namespace pathprof
