// How pooled time goes back to the frames that were not clocked.
#include "tools/model/time_split.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "tools/sum/recording.h"

namespace pathprof {
namespace {

constexpr uint64_t kNsPerMs = 1'000'000;

// A root, and beneath it a chain of `depth` frames that were each called once and clocked.
std::vector<RecordedContext> chain(uint32_t depth) {
  std::vector<RecordedContext> contexts(depth + 1);
  for (uint32_t i = 1; i <= depth; ++i) {
    contexts[i].parent = i - 1;
    contexts[i].calls = contexts[i].clocked_calls = 1;
  }
  return contexts;
}

std::vector<ContextTime> split(std::vector<RecordedContext> contexts, uint32_t clock_cost_ns) {
  RecordedThread thread;
  thread.contexts = std::move(contexts);
  return splitTime(poolsOf(thread, clock_cost_ns));
}

// Gives the frame 64 clocked calls of 100 ns, and `unclocked` more.
void makeShort(RecordedContext& context, uint64_t unclocked) {
  context.clocked_calls = 64;
  context.clocked_ns = 6400;
  context.calls = 64 + unclocked;
}

TEST(TimeSplit, ClockedFramesKeepTheirTimeAndAreNoEstimate) {
  std::vector<RecordedContext> contexts = chain(2);
  contexts[1].clocked_ns = 5 * kNsPerMs;
  contexts[2].clocked_ns = 7 * kNsPerMs;
  contexts[2].own_ticks = 2;
  const std::vector<ContextTime> times = split(contexts, 10);
  EXPECT_EQ(times[1].self.wall_ns, 5 * kNsPerMs);
  EXPECT_EQ(times[2].self.wall_ns, 7 * kNsPerMs);
  EXPECT_EQ(times[2].self.errorNs(), 0);
}

TEST(TimeSplit, WeighsTicksAgainstAPriorOfTwoTicks) {
  std::vector<RecordedContext> contexts = chain(2);
  contexts[1].clocked_ns = 40 * kNsPerMs;
  contexts[1].own_ticks = 2;
  contexts[1].lent_ticks = contexts[2].ticks = 6;
  makeShort(contexts[2], 200'000);
  const std::vector<ContextTime> times = split(contexts, 0);
  EXPECT_NEAR(times[1].self.wall_ns, 12 * kNsPerMs, 2);
  EXPECT_NEAR(times[2].self.sampled_ns, 28 * kNsPerMs, 2);
  EXPECT_TRUE(times[1].self.estimated());
  EXPECT_EQ(times[1].handed_variance, 0) << "the total of a clocked frame is measured";
}

TEST(TimeSplit, WithNoTicksUsesThePaceOfClockedCallsLessTheClock) {
  std::vector<RecordedContext> contexts = chain(2);
  contexts[1].clocked_ns = kNsPerMs;
  makeShort(contexts[2], 1000);
  const Time self = split(contexts, 20)[2].self;
  EXPECT_NEAR(self.sampled_ns, 80'000, 2);
  EXPECT_TRUE(self.rough());
}

TEST(TimeSplit, APriorLeavesTheCallerSomeOfThePool) {
  std::vector<RecordedContext> contexts = chain(2);
  contexts[1].clocked_ns = kNsPerMs;
  makeShort(contexts[2], 1'000'000);
  const std::vector<ContextTime> times = split(contexts, 0);
  EXPECT_NEAR(times[2].self.sampled_ns, 0.9 * kNsPerMs, 2);
  EXPECT_TRUE(times[2].self.estimated());
  EXPECT_NEAR(times[1].self.wall_ns, 0.1 * kNsPerMs, 2);
  EXPECT_TRUE(times[1].self.rough());
}

TEST(TimeSplit, TicksPassThroughUnclockedFrames) {
  std::vector<RecordedContext> contexts = chain(3);
  contexts[1].clocked_ns = 4000 * kNsPerMs;
  contexts[1].lent_ticks = 1000;
  makeShort(contexts[2], 1'000'000);
  makeShort(contexts[3], 1'000'000);
  contexts[2].ticks = 250;
  contexts[3].ticks = 750;
  const std::vector<ContextTime> times = split(contexts, 0);
  EXPECT_NEAR(times[2].self.wall_ns, 1000 * kNsPerMs, 10 * kNsPerMs);
  EXPECT_NEAR(times[3].self.wall_ns, 3000 * kNsPerMs, 10 * kNsPerMs);
  EXPECT_NEAR(times[3].self.errorNs(), 110 * kNsPerMs,
              5 * kNsPerMs);  // 2 * sqrt(0.25 * 0.75 / 1000) * 4 s
}

TEST(TimeSplit, WaitingThatExceedsAFrameMovesToItsParent) {
  std::vector<RecordedContext> contexts = chain(2);
  contexts[1].clocked_ns = 100;
  contexts[2].stalled_ns = 50;
  contexts[2].off_cpu_ns = 60;
  const std::vector<ContextTime> times = split(contexts, 0);
  EXPECT_EQ(times[2].self.cpu_ns, 0);
  EXPECT_EQ(times[1].self.cpu_ns, 90);
}

RC_GTEST_PROP(TimeSplit, AddsUpExactlyWhateverTheTicksSay, ()) {
  const auto below = [](uint64_t limit) {
    return *rc::gen::resize(100, rc::gen::inRange<uint64_t>(0, limit));
  };
  std::vector<RecordedContext> contexts(1 + below(30));
  uint64_t wall_ns = 0;
  for (size_t i = 0; i < contexts.size(); ++i) {
    RecordedContext& context = contexts[i];
    context.parent = i == 0 ? 0 : below(i);
    context.calls = below(100'000);
    context.clocked_calls = below(100);
    context.clocked_ns = below(uint64_t{1} << below(58));
    context.stalled_ns = below(kNsPerMs);
    context.off_cpu_ns = below(kNsPerMs);
    context.own_ticks = below(5);
    context.lent_ticks = below(5);
    context.ticks = below(5);
    context.leaky = below(2);
    context.setup_ns = below(kNsPerMs);
    context.shared_off_cpu_ns = below(kNsPerMs);
    wall_ns += context.clocked_ns + context.stalled_ns;
  }
  uint64_t sum = 0;
  for (const ContextTime& time : split(contexts, 10)) {
    sum += time.self.wall_ns;
    RC_ASSERT(time.self.cpu_ns <= time.self.wall_ns);
    RC_ASSERT(time.self.variance >= 0);
  }
  RC_ASSERT(sum == wall_ns);
}

}  // namespace
}  // namespace pathprof
