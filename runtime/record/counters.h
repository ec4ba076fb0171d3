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

// The block that those belong to. Null for a unit's spare counters.
CounterBlock* blockOf(uintptr_t counters);

// Notes what the function at `self` is, for the calls that reach it through a pointer.
void learnAddress(uintptr_t self, uint64_t name_hash, bool has_timers);
bool isKnownToHaveTimers(uintptr_t address);

// The name of the function at `address` in `file` (see identifyFileAt). This may use vector
// registers.
Bytes nameOfAddress(uintptr_t address, uint64_t file);

// Counts a key that instrumented code did not find at its first probe, `entry`.
void countKeyed(abi::KeyedEntry* entry, uint64_t key, abi::KeyedTable table, uint64_t name_hash);

// The count of a path's key, or of a target's address, or null.
uint64_t* countOfKey(uintptr_t counters, abi::KeyedTable table, uint64_t key);

}  // namespace pathprof::rt
