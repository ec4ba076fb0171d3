// Which pools are poured into their parents'.
#include "tools/model/pools.h"

#include <gtest/gtest.h>

#include "tools/model/time_split.h"

namespace pathprof {
namespace {

constexpr uint64_t kMs = 1'000'000;

enum : uint8_t { kRootContext, kArray, kInnerValue, kInnerArray };

// array > value' > array', where array' calls value' again. Every call is clocked.
RecordedThread parser() {
  RecordedThread thread;
  thread.yardstick_ns = thread.yardstick_instructions = 1;
  thread.contexts.resize(4);
  for (uint32_t i = kArray; i <= kInnerArray; ++i) {
    RecordedContext& context = thread.contexts[i];
    context.parent = i - 1;
    context.calls = context.clocked_calls = 10;
    context.clocked_ns = 1000;
    context.leaky = i != kArray ? 1 : 0;
  }
  thread.contexts[kInnerArray].clocked_ns = 100 * kMs;
  return thread;
}

RecordedThread parserWithShortCalls() {
  RecordedThread thread = parser();
  thread.contexts[kInnerValue].calls = 1'000'000;
  thread.contexts[kInnerValue].ticks = thread.contexts[kInnerArray].lent_ticks = 25;
  return thread;
}

TEST(Pools, ALeakIsPouredIntoTheFrameThatHoldsIt) {
  RecordedThread thread = parserWithShortCalls();
  thread.contexts[kInnerArray].own_ticks = 1;
  thread.contexts[kInnerArray].shared_off_cpu_ns = kMs;
  const std::vector<Pool> pools = poolsOf(thread, 0);
  EXPECT_EQ(pools[kArray].ns, 100 * kMs + 2000);
  EXPECT_EQ(pools[kArray].lent_ticks, 26);
  EXPECT_EQ(pools[kArray].waiting_ns, kMs);
  EXPECT_EQ(pools[kInnerValue].ns + pools[kInnerArray].ns, 0);
  EXPECT_EQ(pools[kInnerArray].ticks, 1);
}

TEST(Pools, PouredTimeGoesWhereItsSamplesFell) {
  EXPECT_GT(splitTime(poolsOf(parserWithShortCalls(), 0))[kInnerValue].self.wall_ns, 90 * kMs);
}

TEST(Pools, NothingIsPouredWhereEveryCallWasClocked) {
  EXPECT_EQ(poolsOf(parser(), 0)[kInnerArray].ns, 100 * kMs);
}

TEST(Pools, StallsAndSetupStayWithTheirFrame) {
  RecordedThread thread = parserWithShortCalls();
  thread.contexts[kInnerArray].stalled_ns = 7 * kMs;
  thread.contexts[kInnerArray].setup_ns = kMs;
  const std::vector<Pool> pools = poolsOf(thread, 0);
  EXPECT_EQ(pools[kInnerArray].measured_ns, 8 * kMs);
  EXPECT_EQ(pools[kArray].ns, 99 * kMs + 2000);
}

}  // namespace
}  // namespace pathprof
