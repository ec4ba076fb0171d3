// What each thread did and when, from the traces of PATHPROF_TRACE.
//
// Every `stack` is a node of Profile::stacks. A Timeline points into its Profile's recording.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "proto/profile.pb.h"
#include "tools/model/profile.h"
#include "tools/timeline/time_span.h"

namespace pathprof {

struct TracedCall {
  TimeSpan time;
  uint64_t earlier_ns = 0;  // How long it is known to have run before `time`, outside the trace.
  NodeId stack = 0;
  uint32_t depth = 0;  // At 0 it is the thread itself, for as long as the trace follows it.

  // It is one call, which lasted for all of `time`. Otherwise it stands for any number of short
  // calls, among which the samples kept finding the thread.
  bool measured = false;
  bool begin_seen = false;
  bool end_seen = false;
};

struct TracedSample {
  uint64_t at = 0;
  NodeId stack = 0;
  NodeId owner = 0;  // The innermost measured call, whose time it is a sample of.
};

struct TracedStretch {
  TimeSpan time;
  NodeId stack = 0;
};

// Its length was measured. Where it lay is known to within a tick.
struct TracedWait : TracedStretch {
  bool preempted = false;
};

struct TracedLockWait {
  TimeSpan time;
  const proto::LockWaits::Wait* wait = nullptr;
  bool ended = true;
};

// Each list is in order of time, and a call comes before those within it.
struct ThreadTimeline {
  uint64_t process_id = 0;
  uint32_t pid = 0;
  uint32_t tid = 0;  // 0 for several threads, one after another.
  std::string name;
  bool main = false;

  std::vector<TracedCall> calls;
  std::vector<TracedSample> samples;
  std::vector<TracedStretch> stalls;  // Known to be in the own code of a measured call.
  std::vector<TracedWait> waits;      // Off the CPU.
  std::vector<TracedLockWait> lock_waits;

  // What the ring overwrote. Each ends where the trace goes on, and the thread may have begun
  // within the first.
  std::vector<TimeSpan> lost;
};

struct Timeline {
  uint64_t origin_unix_ns = 0;
  TimeSpan extent;                      // From the first moment that is traced to the last.
  std::vector<ThreadTimeline> threads;  // By process, each main thread first, and then by id.
};

bool hasTrace(const Profile& profile);

// The error says how to get a trace. `user` is what needs it, such as "--from".
absl::Status requireTrace(const Profile& profile, std::string_view user);

// The profile must have a trace.
Timeline buildTimeline(const Profile& profile);

// The same, of only the profile's span and threads.
Timeline chosenTimeline(const Profile& profile);

// Whether --thread and --skip-thread left the thread in.
bool isChosenThread(const Profile& profile, std::string_view name, uint32_t tid);

// The part of the timeline's extent that is asked for. It is an error if there is none.
absl::StatusOr<TimeSpan> chooseSpan(const Timeline& timeline, const SpanRequest& request);

// Leaves out what is outside `span`, and cuts what crosses its ends.
void cropTimeline(Timeline& timeline, TimeSpan span);

// Says in a sentence what the rings overwrote of `span`, or gives nothing.
std::string describeLoss(const Timeline& timeline, TimeSpan span);

}  // namespace pathprof
