// Holds the latencies and the trace of random programs to the truth, with every function chosen.
#include "runtime/abi/journal.h"

#include <algorithm>
#include <map>
#include <numeric>

#include <gtest/gtest.h>

#include "proto/profile.pb.h"
#include "test/unit/runtime/record/player.h"
#include "tools/load/load.h"

namespace pathprof::fake {
namespace {

constexpr uint64_t kSeeds = 8;

struct Journaled {
  Journaled(const Features& features, uint64_t seed, Conditions conditions = {}) {
    Random random(seed);
    program = randomProgram(features, random);
    conditions.run_ns = 20 * kMillisecond;
    conditions.hardware.reading_ns = 0;
    conditions.chooses_all = true;
    outcome = play(program, conditions, seed);
    EXPECT_TRUE(profile.ParseFromString(outcome.profile));
    EXPECT_TRUE(loadRecording({{.path = "p", .bytes = outcome.profile}}).ok());
  }

  void expectEveryCallTimed() const {
    std::vector<CallLengths> timed(program.routines.size());
    for (const proto::Packet& packet : profile.packet()) {
      if (!packet.has_latency()) continue;
      const proto::Latency& latency = packet.latency();
      CallLengths& sum = timed[outcome.routine_of_frame.at({latency.body(), latency.slot()})];
      sum.calls += std::reduce(latency.calls().begin(), latency.calls().end());
      sum.total_ns += latency.total_ns();
      sum.longest_ns = std::max(sum.longest_ns, latency.longest_ns());
    }
    for (size_t i = 0; i < timed.size(); i++) {
      if (program.routines[i].is_library) continue;
      SCOPED_TRACE(program.routines[i].name);
      EXPECT_EQ(timed[i].calls, outcome.lengths[i].calls);
      EXPECT_EQ(timed[i].total_ns, outcome.lengths[i].total_ns);
      EXPECT_EQ(timed[i].longest_ns, outcome.lengths[i].longest_ns);
    }
  }

  void expectSharesToAddUp() const {
    for (const proto::Packet& packet : profile.packet()) {
      for (const proto::Latency::Call& call : packet.latency().slowest()) {
        uint64_t ns = 0;
        for (const proto::Latency::Work::Share& share : call.work().shares()) {
          ns += share.ns();
          EXPECT_LE(share.blocked_ns() + share.preempted_ns(), share.ns());
        }
        EXPECT_EQ(ns, call.work().ns());
      }
    }
  }

  Program program;
  Outcome outcome;
  proto::Profile profile;
};

class EveryCall : public testing::TestWithParam<Features> {};

TEST_P(EveryCall, IsTimedExactly) {
  for (uint64_t seed = 1; seed <= kSeeds; seed++) {
    SCOPED_TRACE(seed);
    const Journaled played(GetParam(), seed);
    played.expectEveryCallTimed();
    played.expectSharesToAddUp();
  }
}

TEST_P(EveryCall, IsTimedExactlyInAFullTree) {
  for (uint64_t seed = 1; seed <= kSeeds; seed++) {
    SCOPED_TRACE(seed);
    Journaled(GetParam(), seed, {.tree_bytes = 8 << 10}).expectEveryCallTimed();
  }
}

INSTANTIATE_TEST_SUITE_P(Journal, EveryCall,
                         testing::Values(Features{.stalls = true, .sleeps = true},
                                         Features{.recursion = true}, Features{.jumps = true},
                                         Features{.fibers = true},
                                         Features{.recursion = true, .jumps = true}));

TEST(Journal, TellsSleepingFromPreemption) {
  for (const bool sleeps : {false, true}) {
    std::map<proto::Trace::Kind, uint64_t> amounts;
    for (uint64_t seed = 1; seed <= kSeeds; seed++) {
      Conditions conditions;
      conditions.hardware.slice_ns = sleeps ? 0 : 2 * kMillisecond;
      const Journaled played({.sleeps = sleeps}, seed, conditions);
      for (const proto::Packet& packet : played.profile.packet()) {
        const proto::Trace& trace = packet.trace();
        for (int i = 0; i < trace.kinds_size(); i++) amounts[trace.kinds(i)] += trace.amounts(i);
      }
    }
    EXPECT_GT(amounts[sleeps ? proto::Trace::BLOCKED : proto::Trace::PREEMPTED], 0);
    EXPECT_EQ(amounts[sleeps ? proto::Trace::PREEMPTED : proto::Trace::BLOCKED], 0);
  }
}

TEST(Journal, BucketsAreInOrderAndNarrow) {
  uint64_t start = 0;
  for (uint64_t ns = 1; ns < 1 << 20; ns++) {
    if (rt::bucketOf(ns) == rt::bucketOf(start)) continue;
    ASSERT_EQ(rt::bucketOf(ns), rt::bucketOf(start) + 1);
    ASSERT_LE(ns - start, std::max<uint64_t>(1, start / 32));
    start = ns;
  }
  EXPECT_EQ(rt::bucketOf(UINT64_MAX), 32 * 58 + 63);
}

}  // namespace
}  // namespace pathprof::fake
