// A profile can be written after a stack overflow only if the handler has another stack to run on.
// So each thread's memory begins with one, which the program is not shown.
#pragma once

#include <signal.h>
#include <stddef.h>

#include "runtime/abi/state.h"

namespace pathprof::rt {

// It ends where the thread's ThreadHead begins. It is this large because the program's own handlers
// run on it too, if they ask for a signal stack and the program set up none.
inline constexpr size_t kSignalStackSize = size_t{512} << 10;

// Gives the calling thread its stack, and turns offerSignalStack on.
void startOfferingSignalStacks();

// Gives the calling thread its stack, unless it has one of the program's.
void offerSignalStack(const Thread& thread);

// After the program's own call: makes what that returned what it would be unprofiled.
void afterSigaltstack(stack_t* old);

}  // namespace pathprof::rt
