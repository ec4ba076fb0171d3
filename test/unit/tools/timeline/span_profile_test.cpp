// The times and calls of a span.
#include "tools/timeline/span_profile.h"

#include <random>

#include <gmock/gmock.h>

#include "test/unit/tools/timeline/traces.h"
#include "tools/timeline/timeline.h"

namespace pathprof {
namespace {

using testing::HasSubstr;

Profile spanOf(const TraceText& trace, uint64_t from, uint64_t to) {
  Profile profile = tracedProfile({trace});
  EXPECT_TRUE(limitToSpan(profile, {Moment{from}, Moment{to}}).ok());
  return profile;
}

const Function& functionIn(const Profile& profile, const std::string& symbol) {
  return *std::ranges::find(profile.functions, symbol, &Function::symbol);
}

TEST(SpanProfile, ClockedTimesAndCallsAreExact) {
  const Profile profile = spanOf({0,
                                  100,
                                  {"0 ENTER m", "10 ENTER m/f", "30 LEAVE m/f", "40 ENTER m/f",
                                   "45 LEAVE m/f", "50 ENTER m/f", "90 LEAVE m/f", "100 LEAVE m"}},
                                 20, 60);
  EXPECT_EQ(profile.summary.wall_ns, 40);
  EXPECT_EQ(profile.summary.elapsed_ns, 40);
  const Function& main = functionIn(profile, "main");
  EXPECT_EQ(main.self.wall_ns, 15);
  EXPECT_EQ(main.self.variance, 0);
  const Function& f = functionIn(profile, "f");
  EXPECT_EQ(f.total.wall_ns, 25);
  EXPECT_EQ(f.total.variance, 0);
  EXPECT_EQ(f.calls.value, 3);
  EXPECT_TRUE(f.calls.exact());
  EXPECT_EQ(f.longest.ns(), 10);
}

TEST(SpanProfile, OnlyTheSpansSamplesDivideIt) {
  const TraceText trace{
      0,
      80,
      {"0 ENTER f", "10 SAMPLE f/h", "20 SAMPLE f/h", "30 SAMPLE f/h", "40 SAMPLE f/h",
       "50 SAMPLE f/g", "60 OWN_SAMPLE f", "70 SAMPLE f/g", "80 SAMPLE f/g", "80 LEAVE f"}};
  const Profile profile = spanOf(trace, 40, 80);
  const Function& g = functionIn(profile, "g");
  EXPECT_EQ(g.self.wall_ns, 30);
  EXPECT_NEAR(g.self.errorNs(), 17.3, 0.1);
  EXPECT_EQ(g.total.variance, g.self.variance);
  EXPECT_EQ(g.calls.certainty, Certainty::kLowerBound);
  EXPECT_EQ(functionIn(profile, "f").self.wall_ns, 10);
  EXPECT_EQ(functionIn(profile, "f").total.variance, 0);
  EXPECT_FALSE(functionIn(profile, "h").ran());
}

TEST(SpanProfile, TimeWithNoSampleCouldAllBeTheCallees) {
  const Profile profile = spanOf({0, 10, {"1 ENTER f", "9 LEAVE f"}}, 0, 10);
  EXPECT_EQ(functionIn(profile, "f").self.wall_ns, 8);
  EXPECT_EQ(functionIn(profile, "f").self.errorNs(), 8);
  EXPECT_THAT(profile.summary.notes,
              testing::Contains(testing::Field(&Note::text, HasSubstr("80.0% of the time is in"))));
}

TEST(SpanProfile, AStallAndItsWaitingAreNotSharedOut) {
  const Profile profile = spanOf(
      {0,
       100,
       {"0 ENTER f", "10 SAMPLE f/g", "100 OWN_SAMPLE f 80", "100 BLOCKED f 80", "100 LEAVE f"}},
      0, 100);
  EXPECT_EQ(functionIn(profile, "f").self.wall_ns, 90);
  EXPECT_EQ(functionIn(profile, "f").self.cpu_ns, 10);
  EXPECT_EQ(functionIn(profile, "g").self.cpu_ns, 10);
}

TEST(SpanProfile, CallsAreALowerBoundWhereTheRingLostSome) {
  const TraceText trace{50, 100, {"60 ENTER f", "70 LEAVE f"}, "", {}, "dropped: 1"};
  EXPECT_TRUE(functionIn(spanOf(trace, 50, 100), "f").calls.exact());
  EXPECT_THAT(spanOf(trace, 40, 100).summary.notes,
              testing::Contains(testing::Field(&Note::text, HasSubstr("overwrote its oldest"))));

  Profile profile = tracedProfile({{0, 20}, trace});
  ASSERT_TRUE(limitToSpan(profile, {Moment{10}, std::nullopt}).ok());
  EXPECT_EQ(functionIn(profile, "f").calls.certainty, Certainty::kLowerBound);
}

TEST(SpanProfile, AForkedProcessMakesNoNewCallOfWhatItBeginsIn) {
  const TraceText child{50, 100, {"70 LEAVE f"}};
  EXPECT_EQ(functionIn(spanOf(child, 0, 100), "f").calls.value, 0);
  EXPECT_EQ(functionIn(spanOf(child, 60, 100), "f").calls.value, 1);
}

TEST(SpanProfile, ATimeCanCountFromTheEnd) {
  Profile profile = tracedProfile({{0, 100, {"0 ENTER f", "100 LEAVE f"}}});
  ASSERT_TRUE(limitToSpan(profile, {Moment{30, true}, std::nullopt}).ok());
  EXPECT_EQ(profile.summary.wall_ns, 30);
}

TEST(SpanProfile, ReadsTimes) {
  const auto ns = [](const char* text) { return parseMoment(text).value_or(Moment{7}).ns; };
  EXPECT_EQ(ns("1.000000001"), 1'000'000'001);
  EXPECT_EQ(ns("250ms"), 250'000'000);
  EXPECT_EQ(ns("3 µs"), 3000);
  EXPECT_EQ(ns("1m30s"), 90'000'000'000);
  EXPECT_EQ(ns("-2"), 2'000'000'000);
  for (const char* bad : {"", "soon", "inf", "1e3", "5 days", "9999999999999h"}) {
    EXPECT_FALSE(parseMoment(bad)) << bad;
  }
  EXPECT_EQ(describeSpan({1'200'000'000, 1'200'412'345}), "1.2 s to 1.200412 s");
}

// Events in any order, such as no program gives, still nest and add up.
TEST(SpanProfile, TotalsAddUpWhateverTheEvents) {
  const char* const kinds[] = {"ENTER",   "ENTER",     "LEAVE",   "SAMPLE",   "OWN_SAMPLE",
                               "CLOCKED", "UNCLOCKED", "BLOCKED", "PREEMPTED"};
  const char* const stacks[] = {"-",      "m",        "m/f",      "m/f/g",       "m/h",
                                "m/f/f'", "m/f/f'/g", "m/f/g/f'", "m/f/g/f'/g'", "h"};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 300; ++round) {
    TraceText trace{.end = 500, .last = stacks[random() % 10]};
    for (uint64_t at = 0; at < 450; at += random() % 3 * (random() % 20)) {
      trace.events.push_back(absl::StrCat(at, " ", kinds[random() % 9], " ", stacks[random() % 10],
                                          " ", random() % 2 * (random() % 40)));
    }
    const Profile whole = tracedProfile({trace});
    std::vector<TimeSpan> room{{0, 500}};  // By depth: where the next call may be.
    const Timeline timeline = buildTimeline(whole);
    for (const TracedCall& call : timeline.threads.at(0).calls) {
      ASSERT_LT(call.depth, room.size());
      ASSERT_EQ(call.time.within(room[call.depth]), call.time);
      ASSERT_LE(call.time.begin, call.time.end);
      room.resize(call.depth + 1);
      room.back().begin = call.time.end;
      room.push_back(call.time);
    }
    const uint64_t from = random() % 250;
    const uint64_t to = 251 + random() % 250;
    const Profile profile = spanOf(trace, from, to);
    ASSERT_EQ(profile.summary.wall_ns, to - from);
    for (const Node& node : profile.tree.nodes) ASSERT_LE(node.self.cpu_ns, node.self.wall_ns);
  }
}

}  // namespace
}  // namespace pathprof
