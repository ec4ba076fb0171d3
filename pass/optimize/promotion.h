// Keeps the counters of loops without calls in registers, and adds them to memory afterwards. Such
// a loop then has no marker in it, and can be vectorised or replaced as in a plain build.
#pragma once

#include <llvm/IR/PassManager.h>

#include "pass/ir/unit.h"

namespace pathprof {

// Before optimisation: only the counters that follow from the number of trips.
bool promoteTripCounters(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

// Before vectorisation: all that fit.
bool promoteCounters(Unit& unit, llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

}  // namespace pathprof
