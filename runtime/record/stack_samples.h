// Turns a thread's stack into a frame of its call tree, for mode `light`.
//
// The walk finds the functions of that mode by their marks (abi/light.h). They are then entered one
// by one from the root, as if each were being called, so the tree folds recursion and keeps to its
// cap as in any mode. Frames with no mark between two of them are a library that has called back.
// No frame here is ever clocked.
#pragma once

#include <stdint.h>

#include "runtime/abi/state.h"
#include "runtime/record/light_units.h"

namespace pathprof::rt {

// Room for one walk.
struct StackSample {
  // A function of mode `light` on the stack.
  struct Stop {
    const KnownUnit* unit;
    const abi::Body* body;
    uint32_t slot;

    // The function that it is calling, if that has no mark. 0 if there is none.
    uintptr_t library;
  };

  static constexpr unsigned kMostStops = 1024;

  Stop stops[kMostStops];  // Innermost first.
  unsigned count;
  unsigned depth;  // All the frames that were passed.
  bool is_complete;
};

enum class SampleAt : uint8_t {
  kPoll,      // The innermost function of mode `light` has called the runtime.
  kEntry,     // Likewise, but it has only just begun, so the sample is its caller's.
  kAnywhere,  // The thread may be in any code, and need not be the calling one.
};

// The frame that `thread` is in, or null if that is unknown or not of mode `light`. At a poll after
// an indirect call, `target` is its callee. This may use vector registers, and much of the stack.
abi::Record* findSampledFrame(Thread& thread, StackSample& sample, SampleAt at, uintptr_t target);

}  // namespace pathprof::rt
