// What users are told of each Trouble.
#pragma once

#include "runtime/abi/state.h"

namespace pathprof::rt {

inline const char* describe(Trouble trouble) {
  switch (trouble) {
    case kOutOfMemory:
      return "the profiler ran out of memory, so some counts are missing";
    case kTooManyPaths:
      return "a thread took over a million different paths; further new ones count as unfinished";
    case kTooManyUnits:
      return "only the first 65535 translation units are profiled";
    case kTickStopped:
      return "the kernel's tick stopped showing, as in a new time namespace, so short calls were "
             "not sampled after that";
    case kTreeCrowded:
      return "the call tree passed an eighth of PATHPROF_TREE_KB, so within recursions, stacks "
             "that have the same functions in another order, or by other lines, were joined. Each "
             "function's calls and times are not affected";
    case kWriteLost:
      return "a process could not write some of its counts, and they are missing from the profile";
    case kUnseenFork:
      return "a child process was made by a system call in code without the plugin, so some of its "
             "counts may be missing";
    case kNoCpuClock:
      return "a seccomp filter hid the CPU clock, so waiting after that counts as CPU time";
    case kCoarseClock:
      return "the program forbade reading the clock, so times after that are only as fine as the "
             "kernel's tick";
    case kNoSignals:
      return "a seccomp filter left no way to catch a fatal signal. If one came, what was counted "
             "under the filter is missing";
    case kCutByFilter:
      return "the program asked for a seccomp filter that forbids writing the profile. Whatever "
             "was counted under it is missing";
    case kLaunched:
      return "a seccomp filter was in force from the start, and was taken to forbid nearly all. If "
             "it is a broad one, PATHPROF_SECCOMP=0 restores CPU times, and the profile on a "
             "signal such as SIGTERM";
    case kJournalFull:
      return "what a thread kept for PATHPROF_CLOCK passed PATHPROF_TREE_KB, so some calls are "
             "only "
             "in the histograms. Choose fewer functions, or raise that cap";
    default:
      return "a fiber moved between threads: counts of the functions that it had open are exact "
             "only in units built with PATHPROF_FIBERS=1";
  }
}

}  // namespace pathprof::rt
