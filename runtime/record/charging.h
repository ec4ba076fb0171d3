// Gives every nanosecond of a thread's life to exactly one frame.
//
// Most calls are too short to read the clock. Only *clocked* frames do, as they begin and end, and
// so does the first event after each tick of the kernel. The rule is:
//
//   The time between two readings goes into the pool of the innermost clocked frame. Each tick says
//   which frame the thread was really in, and the reader divides the pool by those samples. A pool
//   counts as its frame's only if control cannot leave that frame's subtree without a reading. If
//   it can, the frame is marked leaky, and the reader pours its pool into its parent's.
//
// Take a parser, whose recursion is folded so that array' calls value' again, above itself:
//
//     main > value > array > value' > array'      array' is clocked, and the short value' is not
//                              ^--------'
//
// 100 ms pass between the two readings of array', and go into its pool. But all 25 ticks fall in
// value', which is no descendant of array'. The call that folds back has marked both as leaky. So
// the pool goes up to `array`, which holds them both, and its samples give value' the 100 ms.
// A full tree, a switch of fibers and a long jump leak in the same way, and need no rule of their
// own.
//
// Two things are measured and need no sample. Several ticks with no event between them all fell in
// one frame, which has *stalled*. And the thread's CPU clock says how much of the time was waiting.
//
// No frame has to be closed for any of this to hold, so times always add up to the wall clock.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"
#include "runtime/base/lock_free.h"
#include "runtime/system/clock.h"

namespace pathprof::rt {

void startTiming(Thread& thread);

// The time, and whether a tick came before it.
struct Reading {
  bool ticked;
  uint64_t ns;
};

inline bool hasTicked(const Thread& thread) { return load(*tick_word) != thread.tick; }

// Also notices a tick word that has stopped, and hides a jump of the clock.
Reading readClock(const Thread& thread);

// Hands out the calling thread's time up to `reading`, just before which it was in `frame`. The
// caller then sets the thread's `position`.
void charge(Thread& thread, abi::Record& frame, Reading reading, bool begins_chosen_call = false);

// The same for a tick that mode `light` has found in `frame`. It sets the `position` too.
void chargeSample(Thread& thread, abi::Record& frame, Reading reading);

// Hands out a thread's time up to now, wherever it is. Any thread may call it. If that
// `can_wait`, a thread of mode `light` that is not found is left to say itself where it has been.
void settle(Thread& thread, bool can_wait = false);

// Sends all of a thread's events down their slow paths until the next tick.
void suspendFastPaths(Thread& thread);

}  // namespace pathprof::rt
