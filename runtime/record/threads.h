// Gives each thread its own memory, and passes that on when the thread is gone.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

struct ThreadWords {
  abi::ThreadHead* head;  // What instrumented code reads.
  Thread* thread;
};
extern constinit thread_local ThreadWords this_thread;

// The head of threads that have none, by which every function's entry takes its slow path.
extern abi::ThreadHead no_head;

void startThreads();

// Returns null if there is no memory for the calling thread.
Thread* attachThread();

inline Thread* currentThread() {
  return this_thread.thread != nullptr ? this_thread.thread : attachThread();
}

void readName(Thread& thread);

// The stack for signal handlers that comes with a thread's memory.
Bytes signalStack(const Thread& thread);

// Brings every running thread's time and name up to date.
void settleThreads();

// In a child of fork: forgets the parent's other threads.
void keepOnlyThisThread();

}  // namespace pathprof::rt
