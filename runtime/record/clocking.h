// Decides which frames read the clock.
//
// A reading costs as much as many short calls. So a new frame is clocked, but on trial: once its
// calls prove short, it is left to the samples. If a sample shows that it has turned long, it is
// clocked again. Any choice gives true times (see charging.h). A good one makes them cheap and
// precise.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

inline abi::Record* nearestClocked(abi::Record* frame) {
  while (frame->clocked == 0) frame = frame->parent;
  return frame;
}

// Whether a reading is a system call, or as slow as one.
bool isClockDear();

// Even the trials would then cost too much. This skips a new frame's, if the thread has spent its
// allowance.
void skipTrialIfDear(const Thread& thread, abi::Record& frame);

// For a frame that is clocked. Each may end its trial, and leave it not clocked.
void beginClockedCall(abi::Record& frame, uint64_t now_ns);
void endClockedCall(abi::Record& frame, uint64_t now_ns);

// For a frame that may have been taking its fast paths.
void startClocking(abi::Record& frame, Clocking how);

// After a sample in `frame`, which it had stalled for `stalled_ns`.
void clockAgainIfLong(abi::Record& frame, uint64_t now_ns, uint64_t stalled_ns);

// Counts the calls of `frame` and its ancestors, which have not ended, towards their longest.
void noteOpenCalls(abi::Record& frame, uint64_t now_ns, uint64_t stalled_ns);

}  // namespace pathprof::rt
