// Units, and each thread's counters for them.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

bool attachUnit(abi::Unit* unit, bool can_be_unloaded);

// The thread's counters for an attached unit, tagged, or 0.
uintptr_t countersOf(Thread& thread, const abi::Unit& unit);

// Notes that the function at `self` has that name, for the calls that reach it through a pointer.
void learnAddress(uintptr_t self, uint64_t name_hash);

uintptr_t findCounters(abi::Unit* unit, uint64_t name_hash, uintptr_t self);
void countKeyed(abi::KeyedEntry* entry, uint64_t key, abi::KeyedTable table, uint64_t name_hash);

// Makes the calls of `frame` count for `target` in a table of targets.
void countTargetBy(abi::Slot& frame, uintptr_t counters, uint32_t table, uintptr_t target);

}  // namespace pathprof::rt
