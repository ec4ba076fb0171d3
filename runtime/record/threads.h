// Gives each thread its own memory, and passes that on when the thread is gone.
#pragma once

#include <stdint.h>

#include "runtime/abi/state.h"
#include "runtime/encode/piece.h"
#include "runtime/record/this_thread.h"

namespace pathprof::rt {

void startThreads();

// Returns null if there is no memory for the calling thread.
Thread* attachThread();

inline Thread* currentThread() {
  return this_thread.thread != nullptr ? this_thread.thread : attachThread();
}

// Brings the time and the name of each running thread in `piece` up to date.
void settleThreads(const Piece& piece = {});

// After a library is unloaded: has every thread check the names of its indirect calls' targets.
void distrustLibraryNames();

// In a child of fork: forgets the parent's other threads.
void keepOnlyThisThread();

}  // namespace pathprof::rt
