// Units, and each thread's counters for them.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

// Makes the unit known to the process, which must have started, and fills in its first fields.
bool registerUnit(abi::Unit* unit, bool can_be_unloaded);

// The thread's counters for an attached unit, tagged, or 0.
uintptr_t countersOf(Thread& thread, const abi::Unit& unit);

// Notes that the function at `self` has that name, for the calls that reach it through a pointer.
void learnAddress(uintptr_t self, uint64_t name_hash);

// Counts a key that instrumented code did not find at its first probe, `entry`.
void countKeyed(abi::KeyedEntry* entry, uint64_t key, abi::KeyedTable table, uint64_t name_hash);

// Makes the calls of `frame` count for `target` in a table of targets.
void countTargetBy(abi::Slot& frame, uintptr_t counters, uint32_t table, uintptr_t target);

}  // namespace pathprof::rt
