// How events become nested calls, however the trace was cut.
#include "tools/timeline/timeline.h"

#include <random>

#include <gmock/gmock.h>

#include "test/unit/tools/timeline/traces.h"

namespace pathprof {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// "..f [10 20)": a dot for each caller, and a square bracket for an end that was seen. A tilde
// marks what stands for short calls.
std::vector<std::string> callsIn(const Profile& profile, const ThreadTimeline& thread) {
  std::vector<std::string> rows;
  for (const TracedCall& call : thread.calls) {
    if (call.depth == 0) continue;
    rows.push_back(absl::StrCat(std::string(call.depth - 1, '.'),
                                profile.name(profile.stacks.nodes[call.stack].function),
                                call.measured ? " " : " ~", call.begin_seen ? "[" : "(",
                                call.time.begin, " ", call.time.end, call.end_seen ? "]" : ")",
                                call.earlier_ns > 0 ? absl::StrCat(" +", call.earlier_ns) : ""));
  }
  return rows;
}

std::vector<std::string> callsOfTraces(const std::vector<TraceText>& traces) {
  const Profile profile = tracedProfile(traces);
  return callsIn(profile, buildTimeline(profile).threads.at(0));
}

TEST(Timeline, CallsNest) {
  EXPECT_THAT(callsOfTraces({{0,
                              100,
                              {"1 ENTER m", "10 ENTER m/f", "20 LEAVE m/f", "20 ENTER m/f",
                               "25 ENTER m/f/g", "26 LEAVE m/f/g", "30 LEAVE m/f", "99 LEAVE m"}}}),
              ElementsAre("main [1 99]", ".f [10 20]", ".f [20 30]", "..g [25 26]"));
}

TEST(Timeline, CallsThatTheRingCutBeginWithIt) {
  const Profile profile = tracedProfile(
      {{500, 600, {"510 LEAVE m/f/g", "520 LEAVE m/f"}, "m", {{"m", 3}}, "dropped: 7"}});
  const Timeline timeline = buildTimeline(profile);
  EXPECT_THAT(callsIn(profile, timeline.threads[0]),
              ElementsAre("main (500 600) +497", ".f (500 520]", "..g (500 510]"));
  EXPECT_THAT(timeline.threads[0].lost, ElementsAre(TimeSpan{0, 500}));
  EXPECT_THAT(describeLoss(timeline, {0, 600}), HasSubstr("ring of 1 thread filled up"));
  EXPECT_EQ(describeLoss(timeline, {500, 600}), "");
}

TEST(Timeline, CallsThatACrashCutEndWithTheTrace) {
  EXPECT_THAT(
      callsOfTraces({{0, 15, {"1 ENTER m", "10 ENTER m/f"}, "m/f", {{"m", 1}, {"m/f", 10}}}}),
      ElementsAre("main [1 15)", ".f [10 15)"));
}

TEST(Timeline, ADumpCutsNoCallUnlessItIsChosenAlone) {
  const TraceText first{0, 50, {"1 ENTER m", "40 ENTER m/f"}, "m/f", {{"m", 1}, {"m/f", 40}}};
  const TraceText second{50, 100, {"60 LEAVE m/f", "99 LEAVE m"}};
  EXPECT_THAT(callsOfTraces({first, second}), ElementsAre("main [1 99]", ".f [40 60]"));
  EXPECT_THAT(callsOfTraces({second}), ElementsAre("main (50 99]", ".f (50 60]"));
}

TEST(Timeline, NoCallCrossesWhatTheRingLostBetweenDumps) {
  const Profile profile = tracedProfile(
      {{0, 50, {"40 ENTER f"}, "f", {{"f", 40}}}, {80, 100, {"90 LEAVE f"}, "", {}, "dropped: 1"}});
  const Timeline timeline = buildTimeline(profile);
  EXPECT_THAT(callsIn(profile, timeline.threads[0]), ElementsAre("f [40 50)", "f (80 90]"));
  EXPECT_THAT(timeline.threads[0].lost, ElementsAre(TimeSpan{50, 80}));
  EXPECT_THAT(std::string(chooseSpan(timeline, {Moment{60}, Moment{70}}).status().message()),
              HasSubstr("with gaps. The ring of 1 thread"));
}

TEST(Timeline, AThreadThatHangsThroughoutHasItsStack) {
  EXPECT_THAT(callsOfTraces({{100, 200, {}, "m/f", {{"m", 1}}}}),
              ElementsAre("main (100 200) +99", ".f (100 200)"));
}

TEST(Timeline, SamplesInARowAreOneBar) {
  EXPECT_THAT(callsOfTraces({{0,
                              60,
                              {"1 ENTER m", "10 SAMPLE m/f/g", "20 SAMPLE m/f/g", "30 SAMPLE m/f",
                               "40 OWN_SAMPLE m", "50 SAMPLE m/h", "55 LEAVE m"}}}),
              ElementsAre("main [1 55]", ".f ~(1 30)", "..g ~(1 20)", ".h ~(40 50)"));
}

TEST(Timeline, AShortCallerHoldsItsClockedCallee) {
  EXPECT_THAT(callsOfTraces({{0, 9, {"1 ENTER m", "3 ENTER m/f/g", "5 LEAVE m/f/g", "9 LEAVE m"}}}),
              ElementsAre("main [1 9]", ".f ~(3 5)", "..g [3 5]"));
}

TEST(Timeline, ALongCallOfAShortFunctionIsNotJoinedToItsShortOnes) {
  EXPECT_THAT(
      callsOfTraces(
          {{0,
            99,
            {"1 ENTER m", "10 SAMPLE m/f", "20 SAMPLE m/f", "30 SAMPLE m/f/g", "30 CLOCKED m/f/g",
             "30 CLOCKED m/f", "33 LEAVE m/f/g", "35 LEAVE m/f", "99 LEAVE m"}}}),
      ElementsAre("main [1 99]", ".f ~(1 30)", "..g ~(20 30)", ".f (30 35]", "..g (30 33]"));
}

TEST(Timeline, AStallIsOneCall) {
  EXPECT_THAT(callsOfTraces({{0,
                              99,
                              {"1 ENTER m", "10 SAMPLE m/f", "80 SAMPLE m/f 60", "80 CLOCKED m/f",
                               "80 LEAVE m/f", "99 LEAVE m"}}}),
              ElementsAre("main [1 99]", ".f ~(1 20)", ".f (20 80]"));
}

TEST(Timeline, AStallDoesNotCutTheCallsThatTheRingCut) {
  EXPECT_THAT(callsOfTraces({{10, 99, {"80 SAMPLE m/f 60", "99 LEAVE m"}, "", {}, "dropped: 1"}}),
              ElementsAre("main (10 99]", ".f ~(10 20)", ".f (20 80)"));
}

TEST(Timeline, FoldedRecursionNestsAsItRan) {
  EXPECT_THAT(
      callsOfTraces({{0,
                      20,
                      {"1 ENTER f", "2 ENTER f/g", "3 ENTER f/g/f'", "4 ENTER f/g/f'/g'",
                       "5 ENTER f/g/f'", "6 ENTER f/g/f'/h", "7 LEAVE f/g/f'/h", "8 LEAVE f/g/f'",
                       "9 LEAVE f/g/f'/g'", "10 LEAVE f/g/f'", "11 LEAVE f/g", "12 LEAVE f"}}}),
      ElementsAre("f [1 12]", ".g [2 11]", "..f [3 10]", "...g [4 9]", "....f [5 8]",
                  ".....h [6 7]"));
}

TEST(Timeline, RecursiveCallsThatStopBeingClockedEndThere) {
  EXPECT_THAT(
      callsOfTraces({{0,
                      99,
                      {"1 ENTER f", "2 ENTER f/f'", "3 ENTER f/f'", "4 LEAVE f/f'",
                       "4 UNCLOCKED f/f'", "10 SAMPLE f/f'", "20 SAMPLE f/f'", "25 LEAVE f"}}}),
      ElementsAre("f [1 25]", ".f [2 4)", "..f [3 4]", ".f ~(4 20)"));
}

TEST(Timeline, ACallThatWasJumpedOutOfEndsWhereItWasLastSeen) {
  EXPECT_THAT(callsOfTraces({{0,
                              30,
                              {"1 ENTER m", "2 ENTER m/f", "10 OWN_SAMPLE m/f", "15 ENTER m/f",
                               "16 LEAVE m/f", "30 LEAVE m"}}}),
              ElementsAre("main [1 30]", ".f [2 10)", ".f [15 16]"));
}

TEST(Timeline, ThreadsThatShareARingAreApart) {
  const Profile profile =
      tracedProfile({{.end = 50,
                      .events = {"1 ENTER f", "5 END -", "20 ENTER f", "30 LEAVE f", "31 END -"},
                      .tid = 0}});
  const ThreadTimeline thread = buildTimeline(profile).threads.at(0);
  EXPECT_THAT(callsIn(profile, thread), ElementsAre("f [1 5)", "f [20 30]"));
  EXPECT_EQ(thread.calls[0].time, (TimeSpan{0, 5}));
  EXPECT_EQ(thread.calls[2].time, (TimeSpan{20, 31}));
}

TEST(Timeline, TracesWithNoIdCanRunSideBySide) {
  const Profile profile =
      tracedProfile({{.end = 50, .events = {"1 ENTER f"}, .last = "f", .tid = 0},
                     {.start = 5, .end = 60, .events = {"6 ENTER g"}, .last = "g", .tid = 0},
                     {.start = 60, .end = 70, .events = {"65 LEAVE g"}, .tid = 0}});
  const Timeline timeline = buildTimeline(profile);
  EXPECT_THAT(callsIn(profile, timeline.threads.at(0)), ElementsAre("f [1 50)"));
  EXPECT_THAT(callsIn(profile, timeline.threads.at(1)), ElementsAre("g [6 65]"));
}

TEST(Timeline, WaitsKeepTheirLengthsAndDoNotOverlap) {
  const Profile profile =
      tracedProfile({{0, 99, {"1 ENTER f", "50 BLOCKED f 20", "50 PREEMPTED f 5", "50 LEAVE f"}}});
  const std::vector<TracedWait> waits = buildTimeline(profile).threads.at(0).waits;
  ASSERT_EQ(waits.size(), 2);
  EXPECT_EQ(waits[0].time, (TimeSpan{25, 45}));
  EXPECT_EQ(waits[1].time, (TimeSpan{45, 50}));
  EXPECT_TRUE(waits[1].preempted);
}

TEST(Timeline, ProcessesShareTheAxisOfTheFirst) {
  const Profile profile = tracedProfile({{0, 50, {"1 ENTER f", "9 LEAVE f"}}}, R"(
--- run
--- trace
tid: 2 process_start_unix_ns: 999900 start_unix_ns: 999910 end_unix_ns: 999990 frames { kind: ROOT }
)");
  const Timeline timeline = buildTimeline(profile);
  EXPECT_EQ(timeline.extent, (TimeSpan{10, 150}));
  EXPECT_THAT(callsIn(profile, timeline.threads.at(1)), ElementsAre("f [101 109]"));
}

// Whichever part of a run the ring kept, its calls are those of the whole run, cropped.
TEST(Timeline, AnyPartOfATraceIsThatPartOfTheWhole) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 100; ++round) {
    TraceText whole{0, 200};
    TraceText part{2 * (random() % 40) + 1, 2 * (random() % 40) + 101};
    part.more = "dropped: 1";
    std::map<std::string, uint64_t> open;
    const auto innermost = [&] { return open.empty() ? "" : open.rbegin()->first; };
    for (uint64_t at = 2; at < 200; at += 2) {
      const bool enters = open.empty() || (open.size() < 5 && random() % 2 == 0);
      if (enters) open[innermost() + (open.empty() ? "" : "/") + "fgh"[random() % 3]] = at;
      whole.events.push_back(absl::StrCat(at, enters ? " ENTER " : " LEAVE ", innermost()));
      if (!enters) open.erase(innermost());
      if (at > part.start && at < part.end) part.events.push_back(whole.events.back());
      if (at < part.end) part.open = open, part.last = innermost();
    }
    whole.open = open;
    whole.last = innermost();

    const Profile profile = tracedProfile({whole});
    Timeline cropped = buildTimeline(profile);
    cropTimeline(cropped, {part.start, part.end});
    for (TracedCall& call : cropped.threads[0].calls) call.earlier_ns *= call.end_seen ? 0 : 1;
    EXPECT_EQ(callsOfTraces({part}), callsIn(profile, cropped.threads[0]));
  }
}

}  // namespace
}  // namespace pathprof
