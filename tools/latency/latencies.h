// The calls that PATHPROF_CLOCK chose, function by function. slow_calls.h explains the slow ones.
//
// They are those of all threads and stacks, however the profile's times were shaped.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/latency/histogram.h"
#include "tools/model/profile.h"
#include "tools/sum/recording.h"

namespace pathprof {

// What some calls of one copy of a function's code did.
struct CopyWork {
  const RecordedLatency* copy = nullptr;
  const proto::Latency::Work* work = nullptr;
};

struct SlowCall {
  uint64_t start_unix_ns = 0;
  uint64_t ns = 0;
  uint32_t pid = 0;
  uint64_t process_id = 0;
  uint32_t tid = 0;
  std::string thread_name;
  NodeId stack = 0;  // In Profile::stacks.
  CopyWork work;
};

struct FunctionLatency {
  FunctionId function = kNone;
  Histogram histogram;
  std::vector<const RecordedLatency*> copies;
  std::vector<SlowCall> slowest;  // The slowest first.
};

// Those with calls, by their sum of time. The result points into the profile.
std::vector<FunctionLatency> latenciesOf(const Profile& profile);

// What bears on them: each glob that matched nothing that can be clocked, or whose functions have
// calls that cannot be.
std::vector<std::string> latencyNotes(const Profile& profile);

// Why there are no latencies, and how to get them. It completes "the profile has no ".
std::string explainNoLatencies(const Profile& profile);

}  // namespace pathprof
