// Turns a function's counting markers into increments of the running thread's counters.
#pragma once

#include "pass/ir/unit.h"
#include "pass/lower/unit_globals.h"
#include "pass/target/machine.h"

namespace pathprof {

// `node` is the function's node, or null if it has no timers.
void emitCounters(Unit& unit, const UnitGlobals& globals, llvm::Function& function,
                  llvm::Instruction* node);

// The size class of `size`, for a kSize marker.
llvm::Value* classOfSize(MachineBuilder& builder, const UnitGlobals& globals, llvm::Value* size);

}  // namespace pathprof
