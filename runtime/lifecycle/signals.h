// Writes the profile when a signal is about to kill the process, and hides that from the program.
//
// A signal is caught only while its action is the default. The handler writes, puts the default
// back and sends the same signal again, so the status and the core dump are what they would be.
//
// Three kinds of the program's own handlers lead to an end that nothing would announce: one that
// the kernel resets to the default, one for SIGABRT, after which abort does that, and _exit itself.
// Those are called through a wrapper. On a processor where a signal can split an increment, so is
// any that instrumented code installs (see arch/aarch64/split_increment.h).
#pragma once

#include <signal.h>
#include <stdint.h>

#include "runtime/system/seccomp.h"

namespace pathprof::rt {

// False if a seccomp filter is in the way.
bool startCatchingSignals();
void catchSignalsInChild();

// Gives the actions back if the handlers could not work under `filter`. Returns whether it did.
bool stopCatchingSignalsFor(const Filter& filter);

// Catches or wraps the signal's action as it is now, whoever has set it.
void watchSignal(int signal);

void beforeAbort();

// After the program's own calls: makes what they returned what it would be unprofiled.
void afterSigaction(int signal, struct sigaction* old);
uintptr_t afterSignal(int signal, uintptr_t old_handler);

}  // namespace pathprof::rt
