// Runs that leave their modules to earlier ones.
#include "test/unit/tools/load/loading.h"

namespace pathprof {
namespace {

using testing::HasSubstr;

std::string shortRun(uint64_t count, uint64_t sum_of_ids = 1) {
  return absl::StrCat("--- run\n--- earlier_modules\nsum_of_ids: ", sum_of_ids,
                      "\n--- counts\nmodule: 1 gaps: 0 values: ", count, "\n");
}

TEST(EarlierModules, AreFoundPastOtherBuildsAndIncludeThoseThatNeverRan) {
  const std::string with_idle_unit = countingRun(1) + "--- module 20\nsource: 'idle.c'\n";
  const std::string text = with_idle_unit + countingRun(10) + shortRun(100, 21) + shortRun(1000);
  EXPECT_EQ(firstCounter(loadText(text)), 1111);

  const auto third = loadText(text, {.run = 3});
  EXPECT_EQ(firstCounter(third), 100);
  EXPECT_EQ(third->modules.size(), 2);
  EXPECT_EQ(loadText(text, {.run = 4}).value().modules.size(), 1);
}

TEST(EarlierModules, ServeThoughTheirRunIsLeftOut) {
  EXPECT_EQ(firstCounter(loadText(countingRun(1) + "--- counts\nmodule: 9\n" + shortRun(10))), 10);
}

TEST(EarlierModules, ThatAreMissingAreNamedAsTheCause) {
  const auto recording = loadText(shortRun(10) + countingRun(1));
  EXPECT_EQ(firstCounter(recording), 1);
  EXPECT_THAT(messages(recording), HasSubstr("the runs that describe its code are missing"));
}

// Otherwise a merge would depend on the order of its inputs.
TEST(EarlierModules, AreNotTakenFromAnotherFile) {
  const auto recording =
      loadRecording({{.path = "a", .bytes = profileFromText(countingRun(1))},
                     {.path = "b", .bytes = profileFromText(shortRun(10) + countingRun(100))}});
  EXPECT_EQ(firstCounter(recording), 101);
}

}  // namespace
}  // namespace pathprof
