// Keeps the runtime's memory from counting against a program that calls mlockall.
//
// The limit on locked memory is commonly 8 MiB, and the runtime maps one for each thread. So what
// the call has locked of that is unlocked again. The kernel also refuses MCL_CURRENT outright if
// the whole address space is over the limit. Where only the runtime's part takes it over, the
// program's mappings are locked one by one. For later mappings, see program_locks_memory.
#pragma once

namespace pathprof::rt {

void unlockOwnMemory();

// After mlockall has failed. Returns whether it would have worked unprofiled, and has now been
// done.
bool lockAllButOwnMemory(int flags);

}  // namespace pathprof::rt
