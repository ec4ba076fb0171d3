// Which pairs of decisions are said to go together.
#include "tools/paths/correlations.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/substitute.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "test/unit/support/text_profile.h"

namespace pathprof {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// A function that makes three decisions in a row, on lines 1 to 3. A path's number has a bit for
// each, from the highest, which is set if it failed.
std::vector<std::string> findingsFor(const std::vector<uint64_t>& counts, size_t limit = 8) {
  std::string text =
      "--- module 1\nmode: PATHS has_decisions: true counters: 8 files { path: 'a.c' }";
  std::string blocks;
  for (int i = 0; i < 3; ++i) {
    absl::SubstituteAndAppend(&text, " decisions { text { line: $0 } }", i + 1);
    absl::SubstituteAndAppend(&blocks,
                              "blocks { $0 edges { to: $1 outcomes { decision: $2 arms: 0 } }"
                              " edges { to: $1 value: $3 outcomes { decision: $2 arms: 1 } } }",
                              i == 0 ? "start: 0" : "", i + 1, i, 4 >> i);
  }
  absl::StrAppend(&text, " functions { symbol: 'f' graph { paths: 8 array_paths: 8 ", blocks,
                  " blocks {} } }\n--- counts\nmodule: 1 gaps: [0, 1, 1, 1, 1, 1, 1, 1] values: [",
                  absl::StrJoin(counts, ","), "]\n");
  const Profile profile = buildProfile(recordingFromText(text));
  PathModel model(profile, {});
  std::vector<std::string> findings;
  for (const Correlation& pair : strongestCorrelations(model, limit, [](auto) { return true; })) {
    findings.push_back(describe(model, pair, 0));
  }
  return findings;
}

TEST(Correlation, FindsDecisionsThatGoOppositeWays) {
  EXPECT_THAT(
      findingsFor({0, 0, 600, 0, 300, 0, 100, 0}),
      ElementsAre("When line 1 fails, line 2 holds 300 of 400 times (75.0%); otherwise 0 of "
                  "600 times (0%)."));
}

TEST(Correlation, NeverPairsIndependentDecisions) {
  EXPECT_TRUE(rc::check([] {
    const auto weights =
        *rc::gen::container<std::vector<uint64_t>>(6, rc::gen::inRange<uint64_t>(1, 1000));
    std::vector<uint64_t> counts(8);
    for (int i = 0; i < 8; ++i)
      counts[i] = weights[i / 4] * weights[2 + i / 2 % 2] * weights[4 + i % 2];
    RC_ASSERT(findingsFor(counts).empty());
  }));
}

// Chi-squared would take the first for a finding: it gives 12, where 10.8 is one in a thousand.
TEST(Correlation, IgnoresWhatChanceCouldGive) {
  EXPECT_THAT(findingsFor({6, 0, 0, 0, 0, 0, 6, 0}), IsEmpty());
  EXPECT_THAT(findingsFor({7, 0, 0, 0, 0, 0, 7, 0}), testing::SizeIs(1));
}

TEST(Correlation, ChanceIsFishersExactTest) {
  const Correlation tea{.with_first = 4, .both = 3, .without_first = 4, .second_alone = 1};
  EXPECT_NEAR(tea.chance(), 17.0 / 70, 1e-12);
}

// The third always follows the first, and the second does so three times in four.
TEST(Correlation, PutsTheGreatestSavingFirst) {
  EXPECT_THAT(findingsFor({300, 0, 100, 0, 0, 100, 0, 300}, 1),
              ElementsAre(testing::HasSubstr("line 1 holds, line 3 holds 400 of 400 times")));
}

}  // namespace
}  // namespace pathprof
