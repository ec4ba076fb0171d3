// The errors of mode LIGHT hold the truth, and are not much wider than they need be.
#include "tools/model/estimates.h"

#include <gmock/gmock.h>

#include "test/unit/tools/model/light_program.h"
#include "tools/load/load.h"
#include "tools/model/count_words.h"

namespace pathprof {
namespace {

// Of many estimates: how many held the truth, and how their errors compare with their misses.
class Honesty {
 public:
  void add(double estimate, double error, double truth) {
    ++all_;
    held_ += std::abs(estimate - truth) <= error ? 1 : 0;
    squared_misses_ += (estimate - truth) * (estimate - truth);
    squared_errors_ += error * error;
  }
  void add(Count count, uint64_t truth) { add(count.value, count.error, truth); }

  double held() const { return held_ / all_; }
  double width() const { return std::sqrt(squared_errors_ / squared_misses_) / 2; }  // At best 1.

 private:
  double all_ = 0;
  double held_ = 0;
  double squared_misses_ = 0;
  double squared_errors_ = 0;
};

class EstimatesOfCalls : public testing::TestWithParam<int> {};

TEST_P(EstimatesOfCalls, HoldTheTruthAndAreTight) {
  using enum LightProgram::Counter;
  std::array<Honesty, 5> figures;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    LightProgram program(20, seed);
    const Profile profile = program.walk(GetParam(), 12, 0.1).leaf(GetParam()).profile();
    const GraphCounts& walk = LightProgram::named(profile, "walk").variants.at(0).counts;
    const uint64_t trips = program.truth(kRound) + program.truth(kFix);
    figures[0].add(LightProgram::named(profile, "leaf").calls, program.truth(kLeaf));
    figures[1].add(walk.ofBlock(2), trips);
    figures[2].add(walk.ofBlock(3), program.truth(kFix));
    figures[3].add(profile.summary.calls, program.truth(kEnter) + program.truth(kLeaf));
    figures[4].add(fraction(walk.blocks[3], walk.blocks[2]),
                   errorOfShare(walk.ofBlock(3), walk.ofBlock(2)),
                   fraction(program.truth(kFix), trips));
  }
  for (size_t i = 0; i < figures.size(); ++i) {
    EXPECT_GE(figures[i].held(), 0.92) << i;
    EXPECT_LT(figures[i].width(), GetParam() < 1000 ? 20 : 4) << i;
  }
}

// Each function is then expected to be seen in 3, 10 and 50 bursts.
INSTANTIATE_TEST_SUITE_P(FewAndMany, EstimatesOfCalls, testing::Values(60, 200, 1000));

TEST(Estimates, HoldForALoopWithManyShortRunsAndALongOne) {
  using enum LightProgram::Counter;
  Honesty honesty;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    LightProgram program(20, seed);
    const Profile profile = program.countAllLongLoops().walk(300, 1, 0).walk(1, 400, 0).profile();
    honesty.add(LightProgram::named(profile, "walk").variants.at(0).counts.ofBlock(2),
                program.truth(kRound));
  }
  EXPECT_GE(honesty.held(), 0.9);
}

// One call was counted as the process began. Then one in 1,000 was, and 99 more went unseen.
TEST(Estimates, AllowForWholeRunsOfALoopThatAddsItsSumAtOnce) {
  const Profile profile = buildProfile(recordingFromText(R"(--- module 1
mode: LIGHT counters: 21 estimates { counters: 7 bursts_counter: 5 trips: 256 } bulk_counters: 1
functions { entries: ENTRIES_FROM_GRAPH calls_counter: 3
  graph { paths: 3 array_paths: 3
    blocks { start: 0 edges { to: 1 } }
    blocks { start: 1 edges { to: 2 } edges { to: 3 value: 1 } }
    blocks { edges { to: 1 } }
    blocks {} } }
--- counts
module: 1 gaps: [0, 1, 1, 3, 1] values: [1, 500, 1, 100, 100000]
)"));
  const Count trips = profile.functions[0].variants.at(0).counts.ofBlock(2);
  EXPECT_EQ(trips.value, 500);
  EXPECT_NEAR(trips.error, 2 * 999 * 500, 1000);
}

TEST(Estimates, OfAProcessThatEndsSoonAfterCountingEverythingHaveItsLastWeight) {
  const Profile profile = buildProfile(recordingFromText(R"(--- module 1
mode: LIGHT counters: 12 estimates { counters: 4 bursts_counter: 2 trips: 1 }
--- counts
module: 1 gaps: [2, 1, 4] values: [5001, 5050, 2450]
)"));
  EXPECT_EQ(samplingOf(*profile.recording).weight, 50);
}

TEST(Estimates, CodeThatWasNotSeenMayHaveRun) {
  const Profile profile = LightProgram(20, 1).leaf(1000).profile();
  const Count calls = LightProgram::named(profile, "unused").calls;
  EXPECT_TRUE(calls.undecided());
  EXPECT_EQ(formatCount(calls), "not seen");
  EXPECT_EQ(profile.summary.unfinished_paths, 0);
}

TEST(Estimates, HaveNoErrorWhereNothingWasMissed) {
  const Profile profile = LightProgram(1, 1).leaf(1234).profile();
  EXPECT_EQ(countedWithError(LightProgram::named(profile, "leaf").calls, "call"), "~1,234 calls");
}

TEST(Estimates, AWeightScalesTheErrorAsItDoesTheCount) {
  const std::string bytes = profileFromText(LightProgram(20, 1).leaf(1000).text());
  const auto calls = [&](uint64_t weight) {
    const Profile profile = buildProfile(*loadRecording({{"light", weight, bytes}}, {}));
    return LightProgram::named(profile, "leaf").calls;
  };
  EXPECT_EQ(calls(10).value, 10 * calls(1).value);
  EXPECT_NEAR(calls(10).error / calls(1).error, 10, 0.01);
}

TEST(Estimates, MarkASumWithExactCountsEvenIfTheyAreNotSeen) {
  const Profile profile =
      buildProfile(recordingFromText(LightProgram(20, 1).walk(100, 1, 0).text() + R"(
--- module 2
mode: PATHS counters: 3
functions { symbol: "leaf" entries: ENTRIES_FROM_GRAPH calls_counter: 1
  graph { paths: 1 array_paths: 1 blocks { start: 0 locations: 0 weights: 1 } } }
--- counts
module: 2 gaps: 0 values: 12345
)"));
  const Function& leaf = LightProgram::named(profile, "leaf");
  EXPECT_EQ(countedWithError(leaf.calls, "call"), "~12,350 ±40 calls");
  const GraphCounts& counts = leaf.variants.at(0).counts;
  EXPECT_TRUE(counts.ofBlock(0).estimated());
  EXPECT_TRUE(counts.ofPath(counts.paths.at(0)).estimated());
}

TEST(Estimates, AKeyedPathHasItsVariance) {
  const Profile profile = buildProfile(recordingFromText(R"(--- module 1
mode: LIGHT counters: 12 estimates { counters: 4 tables: 1 bursts_counter: 2 trips: 1 }
functions { entries: ENTRIES_FROM_GRAPH graph { paths: 1 table: 0 blocks { start: 0 } } }
--- counts
module: 1 gaps: [2, 1] values: [1, 1]
keyed { key: 1 count: 1000000000 } keyed { table: 2 key: 1 count: 1 }
)"));
  EXPECT_NEAR(profile.functions[0].calls.error, 2 << 16, 10);
}

TEST(Estimates, ThatDoNotFitTheirCountersAreRefused) {
  for (const char* estimates :
       {"counters: 5 trips: 1", "counters: 4 bursts_counter: 3 trips: 1", "counters: 4"}) {
    const std::string bytes = profileFromText(
        absl::StrCat("--- module 1\nmode: LIGHT counters: 12 estimates {", estimates, "}"));
    EXPECT_THAT(loadRecording({{"light", 1, bytes}}, {}).status().ToString(),
                testing::HasSubstr("its estimates do not fit its counters"));
  }
}

// Of 4 ms each, in walk, in leaf beneath it, and in its call of read.
Profile sampledProfile(int in_walk, int in_leaf, int in_read) {
  const int64_t ticks = in_walk + in_leaf + in_read;
  std::string text = absl::StrCat(
      "--- run\ntick_ns: 4000000\n", LightProgram(20, 1).walk(100, 1, 0).leaf(100).text(),
      "--- thread\nyardstick_ns: 1 yardstick_instructions: 1\ncontexts { kind: ROOT clocked_ns: ",
      ticks * 4'000'000, " lent_ticks: ", ticks, "} contexts { module: 1 ticks: ", in_walk, "}");
  if (in_leaf > 0) {
    absl::StrAppend(&text, "contexts { parent: 1 module: 1 body: 1 site: 1 ticks: ", in_leaf, "}");
  }
  absl::StrAppend(&text, "contexts { parent: 1 module: 1 slot: 2 ticks: ", in_read, "}");
  return buildProfile(recordingFromText(text));
}

TEST(SampledTimes, AreInProportionToTheirSamplesAndHaveNoCalls) {
  const Profile profile = sampledProfile(5, 3, 2);
  EXPECT_NEAR(LightProgram::named(profile, "leaf").self.wall_ns, 12e6, 10);
  EXPECT_NEAR(profile.summary.outside_ns, 0, 10);
  EXPECT_FALSE(LightProgram::named(profile, "read").calls.known());
  EXPECT_EQ(LightProgram::named(profile, "leaf").calls.certainty, Certainty::kEstimate);
  for (const Node& node : profile.tree.nodes) EXPECT_FALSE(node.calls.known());
}

TEST(SampledTimes, HaveErrorsThatHoldTheTruth) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const int percent : {2, 10, 50}) {
    Honesty honesty;
    for (int run = 0; run < 150; ++run) {
      int in_leaf = 0;
      for (int tick = 0; tick < 100; ++tick) in_leaf += std::cmp_less(random() % 100, percent);
      const Profile profile = sampledProfile(100 - in_leaf, in_leaf, 0);
      const Time& self = LightProgram::named(profile, "leaf").self;
      honesty.add(self.wall_ns, self.errorNs(), percent * 4e6);
    }
    EXPECT_GE(honesty.held(), 0.92) << percent;
    EXPECT_LT(honesty.width(), 1.5) << percent;
  }
}

}  // namespace
}  // namespace pathprof
