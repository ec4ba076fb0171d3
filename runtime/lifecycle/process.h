// The life cycle of the process: start, fork, and every way to end.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/encode/run_encoder.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

extern Process* process;

// Sets up all that counting needs, once. It takes no lock of libc's, so any function's entry can
// call it. Returns whether the process is ready.
bool startProcess();

// Registers the hooks that lead to the profile being written.
void startUnit(abi::Unit* unit);

// False in a child of vfork, which shares its parent's counters and leaves them for it to write.
bool isOwnProcess();

void endProcess(Ending ending);
bool hasEnded();

uintptr_t onHook(abi::Hook hook, uintptr_t first, uintptr_t second);

// Tells the user once, and the profile's readers.
void report(Trouble trouble);

const char* hostName();

}  // namespace pathprof::rt
