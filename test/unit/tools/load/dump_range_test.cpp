// Choosing some of a run's dumps.
#include "tools/load/dump_range.h"

#include "test/unit/tools/load/loading.h"
#include "tools/merge/merge.h"

namespace pathprof {
namespace {

using testing::HasSubstr;

std::string dumpOf(uint64_t process, uint32_t sequence, uint64_t count, uint64_t wall_ns = 5) {
  return countingRun(
      count, absl::StrCat("process_id: ", process, " sequence: ", sequence, " wall_ns: ", wall_ns));
}

ReadOptions dumps(std::string_view range, std::optional<int64_t> run = std::nullopt) {
  return {.run = run, .dumps = parseDumpRange(range)};
}

TEST(Dumps, EachHasOnlyItsOwnFigures) {
  const std::string text = dumpOf(7, 0, 1) + dumpOf(7, 1, 10) + dumpOf(7, 2, 100);
  const std::pair<const char*, uint64_t> cases[] = {{"1", 1},     {"2", 10},    {"-1", 100},
                                                    {"2..", 110}, {"..-2", 11}, {"2..9", 110}};
  for (const auto& [range, count] : cases) {
    EXPECT_EQ(firstCounter(loadText(text, dumps(range))), count) << range;
  }
  EXPECT_EQ(loadText(text, dumps("2"))->builds.at(0).wall_ns, 5);
  EXPECT_THAT(messages(loadText(text, dumps("4"))), HasSubstr("no run that is used has dump 4"));
}

TEST(Dumps, ALargeOneIsSeveralRuns) {
  const std::string text = dumpOf(7, 0, 1) + dumpOf(7, 1, 10, /*wall_ns=*/0) + dumpOf(7, 2, 100);
  EXPECT_EQ(firstCounter(loadText(text, dumps("1"))), 11);
  EXPECT_EQ(firstCounter(loadText(text, dumps("2"))), 100);
}

TEST(Dumps, KeepTheirNumbersWhenEarlierOnesAreGone) {
  EXPECT_EQ(firstCounter(loadText(dumpOf(7, 4, 1) + dumpOf(7, 6, 10), dumps("7"))), 10);
}

TEST(Dumps, AreChosenInEachRun) {
  const std::string text = dumpOf(7, 0, 1) + dumpOf(8, 0, 10) + dumpOf(7, 1, 100);
  const auto last = loadText(text, dumps("-1"));
  EXPECT_EQ(firstCounter(last), 110);
  EXPECT_THAT(messages(last), HasSubstr("Summed dump -1 of 2 runs."));
  EXPECT_EQ(firstCounter(loadText(text, dumps("1", 2))), 10);
  EXPECT_THAT(messages(loadText(text, dumps("2", 2))), HasSubstr("run 2 does not have dump 2"));
}

TEST(Dumps, AnOlderBuildDoesNotStandIn) {
  const std::string text =
      dumpOf(7, 0, 1) + dumpOf(7, 1, 10) + "--- run\n--- module 2\nsource: 'a.c'\n";
  EXPECT_THAT(messages(loadText(text, dumps("2"))), HasSubstr("no run that is used has dump 2"));
}

TEST(Dumps, AMergedFileSaysThatItHasNone) {
  const std::vector<Input> inputs = {
      {.path = "p", .bytes = profileFromText(dumpOf(7, 0, 1) + dumpOf(7, 1, 10))}};
  EXPECT_THAT(messages(loadBytes(mergeProfiles(findSources(inputs))->bytes, dumps("1"))),
              HasSubstr("pathprof-merge has summed the dumps"));
}

TEST(Dumps, BadRangesAreRefused) {
  for (const char* text : {"", "0", "x", "3..2", "-1..-2", "1..2..3", "1-2", "0..2"}) {
    EXPECT_FALSE(parseDumpRange(text)) << text;
  }
}

}  // namespace
}  // namespace pathprof
