// Gives every nanosecond of a thread's life to exactly one frame.
//
// Each event that reads the clock says in which frame the thread was until then, and the time since
// the last reading goes to that frame, or to its nearest ancestor that is still clocked. No frame
// has to be closed for its time to be right. So times add up to the wall clock by construction,
// through longjmp, exceptions, tail calls, signals and fibers alike.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

void startTiming(Thread& thread);

// Hands out a thread's time up to now. Any thread may call it.
void settle(Thread& thread);

// The slow paths of abi::Runtime.
abi::Entered enter(Thread* thread, abi::Unit* unit, const abi::Body* body, uintptr_t self);
void enterFrame(abi::Slot* frame);
void leaveFrame(abi::Slot* frame);
abi::Node* enterTarget(abi::Slot* site, uintptr_t target, uint32_t table);
void land(abi::Slot* frame);

}  // namespace pathprof::rt
