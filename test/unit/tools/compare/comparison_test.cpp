// Functions and paths are matched across builds, and the gate fails on growth alone.
#include "tools/compare/comparison.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/substitute.h>
#include <gmock/gmock.h>

#include "test/unit/support/text_profile.h"
#include "tools/compare/gate.h"
#include "tools/compare/path_describer.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

using testing::ElementsAre;
using testing::Pair;

Comparison compare(const std::string& before, const std::string& after, bool sums = false) {
  return compareProfiles(buildProfile(recordingFromText(before)),
                         buildProfile(recordingFromText(after)), {sums});
}

// A unit with one static function.
std::string unit(int id, const std::string& source, const std::string& symbol, uint64_t calls) {
  return absl::Substitute(R"(--- module $0
source: "$1" mode: TIME counters: 2 functions { symbol: "$2" local: true entries: ENTRIES_COUNTED }
--- counts
module: $0 gaps: 0 values: $3
)",
                          id, source, symbol, calls);
}

std::vector<std::pair<double, double>> calls(const Comparison& comparison) {
  std::vector<std::pair<double, double>> result;
  result.reserve(comparison.functions.size());
  for (const FunctionChange& function : comparison.functions) {
    result.emplace_back(*function.figures.calls.before, *function.figures.calls.after);
  }
  std::ranges::sort(result);
  return result;
}

TEST(Functions, StaticsAreToldApartByTheirFilesInAnyCheckout) {
  EXPECT_THAT(calls(compare(unit(1, "/ci/a/io.c", "init", 1) + unit(2, "/ci/b/io.c", "init", 2),
                            unit(1, "/me/b/io.c", "init", 20) + unit(2, "/me/a/io.c", "init", 10))),
              ElementsAre(Pair(1, 10), Pair(2, 20)));
}

TEST(Functions, SurviveAMoveAndANewParameter) {
  EXPECT_THAT(calls(compare(unit(1, "a.c", "moved", 1) + unit(2, "b.cpp", "_Z1fi", 2),
                            unit(1, "z.c", "moved", 10) + unit(2, "b.cpp", "_Z1fii", 20))),
              ElementsAre(Pair(1, 10), Pair(2, 20)));
}

TEST(Functions, ThatOneSideLacksCountAsZeroThere) {
  const Comparison comparison = compare(unit(1, "a.c", "gone", 1), unit(1, "a.c", "new", 5));
  EXPECT_THAT(calls(comparison), ElementsAre(Pair(0, 5), Pair(1, 0)));
  EXPECT_FALSE(comparison.functions[0].figures.self_ns.known());
}

TEST(Runs, AreAveragedWhereTheyDifferInNumber) {
  const std::string run = "--- run\n" + unit(1, "a.c", "f", 7);
  const std::string thrice = run + run + run;
  EXPECT_EQ(compare(thrice, run).whole.calls.delta(), 0);
  EXPECT_EQ(compare(thrice, run, /*sums=*/true).whole.calls.delta(), -14);
}

// A function at line `head` with one `if`, whose arms run `first` and `second` times.
std::string branching(int head, bool inverted, int first, int second) {
  return absl::Substitute(R"(--- module 1
mode: PATHS has_lines: true counters: 2 files { path: "a.c" }
locations { line: $0 } locations { line: $1 column: 7 } locations { line: $2 } locations { line: $3 }
functions { symbol: "f" location: 1 graph { paths: 2 array_paths: 2
  blocks { start: 0 branch: 2 edges { to: $4 } edges { to: $5 value: 1 } }
  blocks { locations: 3 weights: 1 } blocks { locations: 4 weights: 3 } } }
--- counts
module: 1 gaps: [0, 1] values: [$6, $7]
)",
                          head, head + 1, head + 2, head + 3, inverted ? 2 : 1, inverted ? 1 : 2,
                          inverted ? second : first, inverted ? first : second);
}

TEST(Paths, MatchThoughLinesMoveAndConditionsInvert) {
  const Comparison same = compare(branching(10, false, 90, 10), branching(50, true, 90, 10));
  EXPECT_EQ(same.functions.at(0).path_shift, 0);

  const Profile before = buildProfile(recordingFromText(branching(10, false, 90, 10)));
  const Profile after = buildProfile(recordingFromText(branching(50, true, 30, 70)));
  const Comparison shifted = compareProfiles(before, after);
  const FunctionChange& function = shifted.functions.at(0);
  EXPECT_DOUBLE_EQ(*function.path_shift, 0.6);
  const auto grown = std::ranges::find(function.paths, 0.7, &PathChange::share_after);
  ASSERT_NE(grown, function.paths.end());
  EXPECT_EQ(grown->share_before, 0.1);
  EXPECT_EQ(PathDescriber(*shifted.paths, function).decisionsOf(*grown),
            "from the entry to the end; line 51:7: to line 53");
  EXPECT_EQ(function.figures.instructions.before, 120);
  EXPECT_EQ(function.figures.instructions.after, 240);
}

TEST(Paths, OneThatRanOnlyBeforeIsGivenInTheOldLines) {
  const Profile before = buildProfile(recordingFromText(branching(10, false, 90, 10)));
  const Profile after = buildProfile(recordingFromText(branching(50, false, 5, 0)));
  const Comparison comparison = compareProfiles(before, after);
  const FunctionChange& function = comparison.functions.at(0);
  PathDescriber describer(*comparison.paths, function);
  std::vector<std::string> decisions;
  decisions.reserve(function.paths.size());
  for (const PathChange& path : function.paths) decisions.push_back(describer.decisionsOf(path));
  EXPECT_THAT(decisions, testing::UnorderedElementsAre(
                             "from the entry to the end; line 51:7: to line 52",
                             "from the entry to the end; line 11:7: to line 13 (old lines)"));
}

TEST(Paths, ANewCheckThatAlwaysPassesChangesNone) {
  const std::string guarded = R"(--- module 1
mode: PATHS has_lines: true counters: 3 files { path: "a.c" }
locations { line: 10 } locations { line: 11 column: 9 } locations { line: 12 column: 7 }
locations { line: 13 } locations { line: 14 }
functions { symbol: "f" location: 1 graph { paths: 3 array_paths: 3
  blocks { start: 0 branch: 2 edges { to: 1 } edges { to: 4 value: 2 } }
  blocks { branch: 3 edges { to: 2 } edges { to: 3 value: 1 } }
  blocks { locations: 4 weights: 1 } blocks { locations: 5 weights: 1 } blocks {} } }
--- counts
module: 1 gaps: [0, 1] values: [90, 10]
)";
  const Comparison comparison = compare(branching(10, false, 90, 10), guarded);
  EXPECT_EQ(comparison.functions.at(0).path_shift, 0);
  EXPECT_EQ(comparison.functions[0].paths.size(), 2);
}

std::vector<std::string> failures(const Comparison& comparison, const Gate& gate) {
  std::vector<std::string> names;
  const std::vector<Regression> regressions = findRegressions(comparison, gate).value();
  names.reserve(regressions.size());
  for (const Regression& each : regressions)
    names.push_back(each.function ? each.function->symbol : "*");
  return names;
}

TEST(Gate, FailsOnlyAboveItsPercentage) {
  const Comparison comparison = compare(unit(1, "a.c", "f", 100), unit(1, "a.c", "f", 110));
  EXPECT_THAT(failures(comparison, {.percent = 10}), ElementsAre());
  EXPECT_THAT(failures(comparison, {.percent = 9.9}), ElementsAre("*", "f"));
  EXPECT_FALSE(findRegressions(comparison, {.on = Gate::On::kTime}).ok());
}

TEST(Gate, PassesOverRenamedAndNegligibleFunctions) {
  const Comparison comparison = compare(unit(1, "a.c", "old", 1000) + unit(2, "b.c", "tiny", 1),
                                        unit(1, "a.c", "new", 1000) + unit(2, "b.c", "tiny", 3));
  EXPECT_THAT(failures(comparison, {.percent = 5}), ElementsAre());
  EXPECT_THAT(failures(comparison, {.percent = 5, .min_share = 0}), ElementsAre("tiny"));
}

TEST(Gate, OnTimeAllowsForSamplingError) {
  Comparison comparison;
  comparison.whole.self_ns = {.before = 100e6, .after = 120e6, .error = 15e6};
  EXPECT_THAT(failures(comparison, {.percent = 10, .on = Gate::On::kTime}), ElementsAre());
  EXPECT_THAT(failures(comparison, {.percent = 4, .on = Gate::On::kTime}), ElementsAre("*"));
}

}  // namespace
}  // namespace pathprof
