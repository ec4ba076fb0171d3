// Which locks made threads wait, and who held them.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "proto/profile.pb.h"
#include "tools/model/profile.h"

namespace pathprof {

// A function on a stack, and the line in it that made the next call.
struct StackLine {
  FunctionId function = kNone;
  SourceLine at;

  auto operator<=>(const StackLine&) const = default;
};

// The callers of one of Recording::frames, the innermost first. It leaves out the system's
// functions that wrap the call, such as std::lock_guard's, so that it begins in the user's code.
// It leaves out hidden frames too.
std::vector<StackLine> callersOf(const Profile& profile, uint32_t frame);

// "cache", "shards+0x40" or "lock at 0x55d0c0a012a0".
std::string lockName(const proto::LockWaits::Lock& lock);

// "worker (4711)".
std::string threadTitle(std::string_view name, uint32_t tid);

struct WaitSum {
  uint64_t waits = 0;
  uint64_t unfinished = 0;  // Those of them that had not ended when the trace did.
  uint64_t ns = 0;
  uint64_t longest_ns = 0;

  WaitSum& operator+=(const WaitSum& more);
};

struct StackWaits : WaitSum {
  bool known = true;  // For a releaser: whether one was seen.
  std::vector<StackLine> stack;
  std::set<std::string> threads;  // Their names.
};

struct ContendedLock : WaitSum {
  std::string name;
  proto::LockWaits::Lock lock;
  bool is_read_write = false;
  std::vector<StackWaits> releasers;  // Each list divides all of the waits, the greatest first.
  std::vector<StackWaits> waiters;
};

// Whether the program ran with a setting that records waits for locks.
bool watchedLocks(const Profile& profile);

// The greatest wait first. It is of the profile's span, if it has one, and of the threads and
// stacks that shaping kept.
// `matches` is by function. Unless it is empty, a wait counts only if the waiter's or the
// releaser's stack has a match.
std::vector<ContendedLock> rankLocks(const Profile& profile, const std::vector<bool>& matches);

}  // namespace pathprof
