// Which runs are chosen, and how they are summed.
#include "test/unit/tools/load/loading.h"
#include "tools/format/ending.h"

namespace pathprof {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

// A run of `program`. Each module is "<id> <source>", and has `main` if the source ends in
// "main.c".
std::string run(const std::string& program, const std::vector<std::string>& modules) {
  std::string text = "--- run\nprogram: '" + program + "'\n";
  for (const std::string& module : modules) {
    const size_t space = module.find(' ');
    absl::StrAppend(&text, "--- module ", module.substr(0, space), "\ndirectory: '/src' source: '",
                    module.substr(space + 1), "'\n",
                    module.ends_with("main.c") ? "functions { symbol: 'main' }\n" : "");
  }
  return text;
}

std::vector<uint64_t> moduleIds(const absl::StatusOr<Recording>& recording) {
  std::vector<uint64_t> ids;
  for (const RecordedModule& module : recording.value().modules) ids.push_back(module.id);
  return ids;
}

TEST(Builds, OlderBuildsAreLeftOutAndCounted) {
  const std::string text = run("a", {"1 main.c", "2 x.c"}) + run("a", {"1 main.c", "2 x.c"}) +
                           run("a", {"1 main.c", "3 ./b/../x.c"});
  const auto newest = loadText(text);
  EXPECT_THAT(moduleIds(newest), ElementsAre(1, 3));
  EXPECT_EQ(newest->runs_used, 1);
  EXPECT_EQ(newest->runs_left_out, 2);
  EXPECT_THAT(messages(newest), HasSubstr("left out 2 runs of 1 older build."));

  const auto all = loadText(text, {.run = {}, .all_runs = true});
  EXPECT_THAT(moduleIds(all), ElementsAre(1, 2, 3));
  EXPECT_EQ(all->runs_used, 3);
  EXPECT_EQ(messages(all), "");
}

TEST(Builds, LibrariesMayComeAndGo) {
  const auto recording = loadText(run("a", {"1 main.c", "2 x.c"}) + run("a", {"1 main.c"}) +
                                  run("a", {"1 main.c", "3 y.c"}));
  EXPECT_THAT(moduleIds(recording), ElementsAre(1, 2, 3));
  EXPECT_EQ(recording->builds.size(), 1);
}

TEST(Builds, OneSourceMayBeCompiledTwice) {
  const auto recording = loadText(run("a", {"1 x.c", "2 x.c"}) + run("a", {"1 x.c"}));
  EXPECT_EQ(recording.value().runs_used, 2);
}

TEST(Builds, AnotherMainAtTheSamePathIsAnotherBuild) {
  EXPECT_THAT(moduleIds(loadText(run("a.out", {"1 old_main.c"}) + run("a.out", {"2 main.c"}))),
              ElementsAre(2));
}

TEST(Builds, EachProgramHasItsOwnNewest) {
  EXPECT_THAT(
      moduleIds(loadText(run("a", {"1 main.c"}) + run("b", {"2 main.c"}) + run("a", {"3 main.c"}))),
      ElementsAre(2, 3));
}

TEST(Builds, CopiesOfABinaryAreOneBuild) {
  const std::string copies = run("/job1/a", {"1 main.c"}) + run("/job2/a", {"1 main.c"});
  EXPECT_THAT(loadText(copies).value().builds, ElementsAre(testing::Field(&RunSummary::runs, 2)));
  EXPECT_EQ(loadText(copies + run("/job1/a", {"2 main.c"})).value().runs_left_out, 2);
}

// A run of /bin/app that was built in `folder`, with a library whose fingerprint is `library`.
std::string runBuiltIn(const std::string& folder, int first_id, int library) {
  return absl::StrCat("--- run\n--- module ", first_id, "\ndirectory: '", folder,
                      "' source: 'main.c' fingerprint: 1 functions { symbol: 'main' }\n--- module ",
                      first_id + 1, "\ndirectory: '", folder,
                      "' source: 'lib/x.c' fingerprint: ", library, "\n");
}

TEST(Builds, AChangeOfFolderAloneMakesNoNewBuild) {
  const auto same = loadText(runBuiltIn("/a", 1, 7) + runBuiltIn("/b", 3, 7));
  EXPECT_THAT(moduleIds(same), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(same->modules[1].lineage.moved_to, 4);
  EXPECT_EQ(same->modules[3].lineage.moved_to, std::nullopt);
  EXPECT_THAT(moduleIds(loadText(runBuiltIn("/a", 1, 7) + runBuiltIn("/b", 3, 8))),
              ElementsAre(3, 4));
}

TEST(Builds, ARevertedBuildIsNewestAgain) {
  const auto recording =
      loadText(run("a", {"1 main.c"}) + run("a", {"2 main.c"}) + run("a", {"1 main.c"}));
  EXPECT_THAT(moduleIds(recording), ElementsAre(1));
  EXPECT_EQ(recording->runs_used, 2);
}

TEST(Builds, TheLastTwoAreOfOneProgram) {
  const auto pair = [](const std::string& text) {
    return loadLastTwoBuilds({.path = "p", .bytes = profileFromText(text)}, false);
  };
  const auto builds = pair(run("a", {"1 main.c"}) + run("a", {"2 main.c"}) +
                           run("a", {"3 main.c"}) + run("tool", {"4 main.c"}));
  EXPECT_THAT(moduleIds(builds.value().older), ElementsAre(2));
  EXPECT_THAT(moduleIds(builds->newer), ElementsAre(3));
  EXPECT_THAT(pair(run("a", {"1 main.c"})).status().ToString(), HasSubstr("only one build"));
}

std::string threeProcesses() {
  return countingRun(1, "process_id: 7 wall_ns: 5") + "--- ending\nkind: DUMP\n" + countingRun(10) +
         countingRun(100, "process_id: 7 sequence: 1 wall_ns: 6") +
         "--- ending\nkind: SIGNAL code: 11\n" + countingRun(1000);
}

TEST(Runs, TheWritesOfAProcessAreOneRunWithTheLastEnding) {
  const auto recording = loadText(threeProcesses());
  EXPECT_EQ(firstCounter(recording), 1111);
  EXPECT_EQ(recording->runs_used, 3);
  EXPECT_EQ(recording->builds[0].wall_ns, 11);
  EXPECT_THAT(recording->builds[0].endings, ElementsAre(FieldsAre(proto::Ending::EXIT, 0, 2),
                                                        FieldsAre(proto::Ending::SIGNAL, 11, 1)));
  EXPECT_EQ(describeEnding(proto::Ending::SIGNAL, 11), "signal 11 (SIGSEGV)");
}

TEST(Runs, AreChosenByNumberFromEitherEnd) {
  const auto choose = [](int64_t number) { return loadText(threeProcesses(), {.run = number}); };
  EXPECT_EQ(firstCounter(choose(1)), 101);
  EXPECT_EQ(firstCounter(choose(2)), 10);
  EXPECT_EQ(firstCounter(choose(-1)), 1000);
  EXPECT_EQ(firstCounter(choose(-3)), 101);
  EXPECT_EQ(choose(1)->runs_left_out, 2);
  for (const int64_t number : {INT64_MIN, int64_t{-4}, int64_t{0}, int64_t{4}}) {
    EXPECT_THAT(messages(choose(number)), HasSubstr("numbered from 1 to 3"));
  }
}

TEST(Runs, AFileConcatenatedWithItselfCountsTwice) {
  const std::string bytes = profileFromText(threeProcesses());
  EXPECT_EQ(firstCounter(loadBytes(bytes + bytes)), 2222);
  EXPECT_EQ(loadBytes(bytes + bytes)->runs_used, 6);
}

TEST(Sums, AreWeightedAndSaturate) {
  const auto weigh = [](uint64_t count, uint64_t weight) {
    const std::string bytes = profileFromText(countingRun(count));
    return firstCounter(loadRecording({{"a", weight, bytes}, {"b", 1, bytes}}));
  };
  EXPECT_EQ(weigh(5, 3), 20);
  EXPECT_EQ(weigh(UINT64_MAX / 2 + 1, 1), UINT64_MAX);
  EXPECT_EQ(weigh(2, UINT64_MAX / 2 + 1), UINT64_MAX);
}

TEST(Sums, JoinEqualContextsAndKeys) {
  const std::string text = R"(
--- run
process_id: 1
--- module 1
functions {} bodies { slots {} slots { kind: CALL } }
--- counts
module: 1 keyed { table: 2 target: 5 count: 1 } keyed { count: 3 } keyed { table: 2 target: 5 count: 1 }
--- thread
contexts { kind: ROOT } contexts { module: 1 calls: 1 longest_ns: 9 }
contexts { module: 1 calls: 2 longest_ns: 4 }
contexts { parent: 1 module: 1 site: 1 calls: 10 } contexts { parent: 2 module: 1 site: 1 calls: 20 }
)";
  const Recording recording = recordingFromText(text + text);
  EXPECT_THAT(recording.modules[0].keyed,
              ElementsAre(FieldsAre(0, 0, 0, 6), FieldsAre(2, 0, 5, 4)));
  const std::vector<RecordedContext>& contexts = recording.threads.at(0).contexts;
  ASSERT_EQ(contexts.size(), 3);
  EXPECT_EQ(contexts[1].calls, 6);
  EXPECT_EQ(contexts[1].longest_ns, 9);
  EXPECT_EQ(contexts[2].parent, 1);
  EXPECT_EQ(contexts[2].calls, 60);
}

std::string threads(int count, bool named_apart) {
  std::string text = "--- run\n--- thread\nname: 'w' main: true tid: 1 threads: 1\n";
  for (int i = 0; i < count; ++i) {
    absl::StrAppend(&text, "--- thread\nname: 'w", named_apart ? absl::StrCat(i) : "",
                    "' threads: 1 cpu_ns: 2 tid: ", i + 2, "\n");
  }
  return text;
}

TEST(Threads, StayApartWhenFewAndFoldWhenMany) {
  EXPECT_EQ(recordingFromText(threads(256, false)).threads.size(), 257);
  EXPECT_EQ(recordingFromText(threads(257, false)).threads.size(), 2);
  EXPECT_EQ(recordingFromText(threads(1024, true)).threads.size(), 1025);
  EXPECT_EQ(recordingFromText(threads(1025, true)).threads.size(), 2);

  std::string runs;
  for (int i = 0; i < 8; ++i) runs += threads(2, false);
  EXPECT_EQ(recordingFromText(runs).threads.size(), 24);
  EXPECT_THAT(recordingFromText(runs + threads(2, false)).threads,
              ElementsAre(FieldsAre("w", 0, 9, true, 0, 0, 0, testing::IsEmpty()),
                          FieldsAre("w", 0, 18, false, 36, 0, 0, testing::IsEmpty())));
}

TEST(Notices, RepeatedNotesAreShownOnce) {
  const std::string noted = countingRun(1) + "--- note\ntext: 'No room in caf\\351.'\n";
  EXPECT_EQ(messages(loadText(noted + noted)), "No room in café. (2 times)\n");
}

TEST(Notices, SuggestAMergeOnceAFileIsLarge) {
  const std::string bytes =
      profileFromText(countingRun(1, "host: '" + std::string(size_t{1} << 20, 'h') + "'"));
  std::string file;
  for (int i = 0; i < 31; ++i) file += bytes;
  EXPECT_EQ(messages(loadBytes(file)), "");
  EXPECT_THAT(messages(loadBytes(file + bytes)), HasSubstr("has grown to 32 MiB. `pathprof-merge"));
}

}  // namespace
}  // namespace pathprof
