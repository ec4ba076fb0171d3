// Emits a function's timers: the protocol at the top of runtime/abi/abi.h.
#pragma once

#include <llvm/IR/GlobalVariable.h>

#include "pass/ir/unit.h"
#include "pass/lower/frame_plan.h"
#include "pass/lower/unit_globals.h"

namespace pathprof {

// Returns the function's node, which is defined at the start of its block.
llvm::Instruction* emitTimers(Unit& unit, const UnitGlobals& globals, llvm::Function& function,
                              const FramePlan& plan);

}  // namespace pathprof
