// The second half of the pass: after optimisation, adds timers and turns markers into code.
#pragma once

#include <llvm/IR/PassManager.h>

#include "pass/unit.h"

namespace pathprof {

void lowerMarkers(Unit& unit, llvm::FunctionAnalysisManager& analyses);

}  // namespace pathprof
