// Times the waits for locks, and finds out who made them long.
//
// To clock every call of a lock would cost several times the call. So the runtime looks at the lock
// first, and clocks only a call that finds it taken. That thread also puts up a notice, in a table
// that is indexed by the lock's address. A thread that releases a lock looks there, and if there is
// a notice it leaves its own frame and the time. The waiter reads those once it has the lock.
//
// The last to release a lock is often another waiter that got it first, for a moment. So the waiter
// blames the release that ended the longest turn during its wait.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/journal.h"

namespace pathprof::rt {

// Whether a call that makes that use of the lock would have to wait.
bool isTaken(const void* lock, abi::LockUse use);

// These are for a thread that has a journal. `frame` is that of the library call.
void beginLockWait(Thread& thread, abi::Record& frame, const void* lock, abi::LockUse use);
void noteRelease(const Thread& thread, abi::Record& frame, const void* lock);

// Returns the sum that the wait was added to, or null if it was short.
LockWaits* endLockWait(Thread& thread);

// Looks up the symbols of the locks that have been waited for. It reads files.
void nameLocks();

// In a child of fork.
void forgetParentsWaiters();

}  // namespace pathprof::rt
