// Writes the profile when a signal is about to kill the process, and hides that from the program.
//
// A signal is caught only while its action is the default. The handler writes, puts the default
// back and sends the same signal again, so the status and the core dump are what they would be.
#pragma once

#include <signal.h>
#include <stdint.h>

#include "runtime/state.h"

namespace pathprof::rt {

void startCatchingSignals();

// Catches every fatal signal whose action has become the default again.
void catchDefaultSignals();

// Gives the calling thread a stack on which to survive a stack overflow, unless it has one.
void offerSignalStack(const Thread& thread);

// After the program's own calls: makes what they returned what it would be unprofiled.
void afterSigaction(int signal, struct sigaction* old);
uintptr_t afterSignal(int signal, uintptr_t old_handler);
void afterSigaltstack(stack_t* old);

}  // namespace pathprof::rt
