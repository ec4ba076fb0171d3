// Times each call of a chosen frame, and takes the outermost ones apart.
//
// Whether a call will be slow is known only at its end, so every call gathers where its time goes
// and which paths it takes. That is then added to the band for calls of its length, and kept whole
// if it is among the slowest. So slow calls can be set against typical ones exactly, in memory that
// depends on the program and not on the number of calls.
//
// Only journal.cpp calls these, at the journal's `noted_ns`.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/record/journal.h"

namespace pathprof::rt {

void beginChosenCall(Thread& thread, abi::Record& frame, uintptr_t stack);
void endChosenCall(Thread& thread, abi::Record& frame, uintptr_t stack);

// After an exception or a long jump to `stack`. The first ends a call that the tree shows to have
// been left. The second ends all that lie beneath `frame`, so it needs there to be one stack.
void endUnwoundCall(Thread& thread, abi::Record& frame, uintptr_t stack);
void endCallsBeneath(Thread& thread, const abi::Record& frame, uintptr_t stack);

// For a journal that another thread takes over.
void forgetOpenCalls(Journal& journal);

// These are for while a call is being taken apart.
void shareOut(Thread& thread, const NotedStretch& stretch);
void countClockedCall(Thread& thread, abi::Record& frame);

// As a clocked call ends: decides whether its frame is worth clocking however short it is.
void reviewCallee(Thread& thread, abi::Record& frame);

}  // namespace pathprof::rt
