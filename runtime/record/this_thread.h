// What the calling thread keeps in thread-local storage.
#pragma once

#include "runtime/abi/abi.h"
#include "runtime/abi/light.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

struct ThreadWords {
  abi::ThreadHead* head;  // What instrumented code reads.
  Thread* thread;
};
extern constinit thread_local ThreadWords this_thread;

struct LightThread {
  abi::LightWords words;
  bool has_block;  // The countdown has been set: see bursts.h.
};
extern constinit thread_local LightThread light_thread;

// The head of threads that have none, by which every function's entry takes its slow path.
extern abi::ThreadHead no_head;

// Brings the name in a thread's profile up to date. Any thread may call it.
void readName(Thread& thread);

}  // namespace pathprof::rt
