// Finds where a thread is that has had no event for a long time: one that hangs, or waits.
//
// Frames leave no trace of having returned, so the cursor alone cannot say. It names the latest
// call, which may be over. But only a library call or a loop can take long with no event, and those
// set Frame::busy. The answer is the innermost busy frame at or above the cursor.
#pragma once

#include "runtime/abi/abi.h"

namespace pathprof::rt {

// The frame that `own` says is busy, or null. `own` is the frame of a function or a library.
abi::Record* busyWithin(abi::Frame& own);

// Returns null if no frame is busy.
abi::Record* findBusyFrame(abi::Site* cursor);

}  // namespace pathprof::rt
