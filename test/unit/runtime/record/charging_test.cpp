// Holds the timers and the readers' model to the truth, on a machine that knows it.
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <string>

#include <gmock/gmock.h>

#include "test/unit/runtime/record/player.h"
#include "tools/load/load.h"
#include "tools/model/profile.h"

namespace pathprof::fake {
namespace {

using testing::HasSubstr;

constexpr Features kEverything = {true, true, true, true, true};
constexpr uint64_t kSmallTree = 8 << 10;

// PATHPROF_SEEDS asks for a longer search. That finds the limit on `worst` broken by about one
// function in 3000: a clocked frame has no error for a leak or a sleep that was never noticed.
uint64_t seeds() {
  const char* asked = std::getenv("PATHPROF_SEEDS");
  return asked != nullptr ? std::stoull(asked) : 12;
}

struct Trial {
  Trial(Program played, const Conditions& conditions, uint64_t seed)
      : program(std::move(played)), outcome(play(program, conditions, seed)) {
    ProfileOptions options;
    options.raw_times = true;
    profile =
        buildProfile(loadRecording({{.path = "p", .bytes = outcome.profile}}).value(), options);
  }

  Function reported(size_t routine) const {
    for (const Function& function : profile.functions) {
      if (function.symbol == program.routines[routine].name) return function;
    }
    Function never_called;
    never_called.calls = {};
    return never_called;
  }

  // The self time of what is not code, and so can have none.
  uint64_t unplacedNs() const {
    uint64_t ns = profile.summary.outside_ns;
    for (const Function& function : profile.functions) {
      if (function.kind == Function::Kind::kPlaceholder) ns += function.self.wall_ns;
    }
    return ns;
  }

  std::string notices() const {
    std::string text;
    for (const Notice& notice : profile.recording->notices) text += notice.text + "\n";
    return text;
  }

  Program program;
  Outcome outcome;
  Profile profile;
};

Trial randomTrial(const Features& features, const Conditions& conditions, uint64_t seed) {
  Random random(seed);
  return {randomProgram(features, random), conditions, seed};
}

void expectExactCounts(const Trial& trial) {
  for (size_t i = 0; i < trial.program.routines.size(); i++) {
    EXPECT_EQ(trial.reported(i).calls.value, trial.outcome.truth[i].calls)
        << trial.program.routines[i].name;
  }
}

// How the reported self times of many functions lie about the truth.
struct Score {
  void add(const Trial& trial, Clock clock) {
    for (size_t i = 0; i < trial.program.routines.size(); i++) {
      const Truth& truth = trial.outcome.truth[i];
      if (truth.calls == 0) continue;
      const Time self = trial.reported(i).self;
      const double true_ns = clock == Clock::kWall ? truth.wall_ns : truth.cpu_ns;
      const double miss_ns = std::abs(self.ns(clock) - true_ns);
      // A report does not show an error of under 1%. It is arbitrary whose time a reading is, and a
      // wait too short to have the CPU clock read can be put down to the next frame that does.
      const double slack_ns = true_ns / 100 + (clock == Clock::kWall ? 20 : 200) * kMicrosecond;
      const double errors = miss_ns / (self.errorNs() + slack_ns);
      functions++;
      beyond_error += errors > 1;
      beyond_twice += errors > 2;
      worst = std::max(worst, errors);
      missed_ns += miss_ns;
      stated_ns += self.errorNs();
      whole_ns += true_ns;
    }
  }

  double functions = 0;
  double beyond_error = 0;
  double beyond_twice = 0;
  double worst = 0;  // In stated errors.
  double missed_ns = 0;
  double stated_ns = 0;
  double whole_ns = 0;
};

std::ostream& operator<<(std::ostream& out, const Score& score) {
  return out << score.functions << " functions, " << score.beyond_error << " beyond their error, "
             << score.beyond_twice << " beyond twice it, the worst at " << score.worst
             << "; misses sum to " << score.missed_ns / score.whole_ns << " of the time, errors to "
             << score.stated_ns / score.whole_ns;
}

struct Scenario {
  std::string name;
  Features features = {};
  Conditions conditions = {};
};

std::ostream& operator<<(std::ostream& out, const Scenario& scenario) {
  return out << scenario.name;
}

class RandomPrograms : public testing::TestWithParam<Scenario> {};

TEST_P(RandomPrograms, HaveTimesWithinTheirStatedErrors) {
  Score wall, cpu;
  for (uint64_t seed = 1; seed <= seeds(); seed++) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Trial trial = randomTrial(GetParam().features, GetParam().conditions, seed);
    expectExactCounts(trial);
    EXPECT_EQ(trial.profile.summary.wall_ns, trial.outcome.wall_ns);
    EXPECT_LT(trial.unplacedNs(), trial.outcome.wall_ns / 1000);
    wall.add(trial, Clock::kWall);
    cpu.add(trial, Clock::kCpu);
  }
  std::cout << "wall: " << wall << "\ncpu:  " << cpu << "\n";
  for (const Score& score : {wall, cpu}) {
    EXPECT_LE(score.beyond_error, 0.05 * score.functions);
    EXPECT_LE(score.beyond_twice, 0.01 * score.functions);
    EXPECT_LE(score.worst, 3);
  }
}

constexpr Hardware kBusy = {.slice_ns = 2 * kMillisecond};

INSTANTIATE_TEST_SUITE_P(
    Charging, RandomPrograms,
    testing::Values(Scenario{"Plain"}, Scenario{"Recursion", {.recursion = true}},
                    Scenario{"Jumps", {.jumps = true}}, Scenario{"Fibers", {.fibers = true}},
                    Scenario{"Stalls", {.stalls = true}}, Scenario{"Sleeps", {.sleeps = true}},
                    Scenario{"Preemption", {}, {.hardware = kBusy}},
                    Scenario{"FullTree", {}, {.tree_bytes = kSmallTree}},
                    Scenario{"SlowTick", kEverything, {.hardware = {.tick_ns = 10 * kMillisecond}}},
                    Scenario{"NoTick", {.recursion = true}, {.hardware = {.tick_ns = 0}}},
                    Scenario{
                        "Everything", kEverything, {.hardware = kBusy, .tree_bytes = kSmallTree}}),
    testing::PrintToStringParamName());

// The example in runtime/record/charging.h.
TEST(Charging, GivesAFoldedCalleeItsTime) {
  const Routine main = {"main", false, {{.kind = Step::kCall, .callees = {1}}}};
  const Routine value = {
      "value", false, {{.ns = 300}, {.kind = Step::kCall, .callees = {2}, .one_in = 400}}};
  const Routine array = {
      "array", false, {{.ns = 50}, {.kind = Step::kCall, .callees = {1}, .repeats = 380}}};
  const Trial trial({{main, value, array}}, {}, 1);
  Score score;
  score.add(trial, Clock::kWall);
  EXPECT_EQ(score.beyond_error, 0) << score;
  EXPECT_GT(trial.reported(1).self.wall_ns, 0.95 * trial.outcome.wall_ns);
}

TEST(Charging, ErrorsAreNarrowInALongRun) {
  Score score;
  for (uint64_t seed = 1; seed <= 2; seed++) {
    score.add(randomTrial(kEverything, {.run_ns = 3000 * kMillisecond}, seed), Clock::kWall);
  }
  std::cout << score << "\n";
  EXPECT_LT(score.stated_ns, 0.12 * score.whole_ns);
  EXPECT_LT(score.missed_ns, 0.04 * score.whole_ns);
}

class ClockJumps : public testing::TestWithParam<int64_t> {};

TEST_P(ClockJumps, InANewTimeNamespaceChangeNoTime) {
  const auto enter = [](Machine& machine) { machine.enterTimeNamespace(GetParam()); };
  const Trial trial = randomTrial({.recursion = true}, {.halfway = enter}, 1);
  expectExactCounts(trial);
  EXPECT_EQ(trial.profile.summary.wall_ns, trial.outcome.wall_ns);
  EXPECT_LE(trial.reported(0).longest.seen_ns, trial.outcome.wall_ns);
  EXPECT_THAT(trial.notices(), HasSubstr("tick stopped"));
}

INSTANTIATE_TEST_SUITE_P(Charging, ClockJumps,
                         testing::Values(0, 1000000 * kMillisecond, -1000000 * kMillisecond));

TEST(Charging, GoesOnSamplingAfterTheClockIsSetBack) {
  const auto restore = [](Machine& machine) { machine.restoreCheckpoint(-1000000 * kMillisecond); };
  const Trial trial = randomTrial({}, {.halfway = restore}, 1);
  EXPECT_EQ(trial.profile.summary.wall_ns, trial.outcome.wall_ns);
  EXPECT_NEAR(trial.profile.summary.samples, 200, 10);
}

TEST(Charging, SeldomReadsAClockThatIsASlowSystemCall) {
  for (const uint64_t reading_ns : {kMicrosecond, 30 * kMicrosecond}) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
      const Hardware hardware = {.tick_ns = 0, .reading_ns = reading_ns};
      const Trial trial = randomTrial(kEverything, {.hardware = hardware}, seed);
      expectExactCounts(trial);
      EXPECT_EQ(trial.profile.summary.wall_ns, trial.outcome.wall_ns);
      EXPECT_LT(trial.outcome.readings * reading_ns, trial.outcome.wall_ns / 8) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace pathprof::fake
