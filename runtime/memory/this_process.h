// The state of the process that the runtime is in.
#pragma once

#include "runtime/abi/state.h"

namespace pathprof::rt {

extern Process* process;

// Between these two, a fork can be noticed with no system call.
void markProcess();
bool isUnmarkedCopy();

// False in a child of vfork, which shares its parent's counters and leaves them for it to write.
bool isOwnProcess();

// Tells the user once, and the profile's readers.
void report(Trouble trouble);

}  // namespace pathprof::rt
