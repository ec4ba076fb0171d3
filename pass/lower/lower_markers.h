// After optimisation: adds timers to a unit's functions, and turns their markers into code.
//
// The code refers to the unit's description, which must be complete by then, and timers add to it.
// So all functions are planned before any code is emitted.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/PassManager.h>

#include "pass/ir/unit.h"
#include "pass/lower/frame_plan.h"
#include "pass/lower/unit_globals.h"

namespace pathprof {

// For each function that gets timers.
using FramePlans = llvm::DenseMap<const llvm::Function*, FramePlan>;

// The frame markers of the other functions become plain counts.
FramePlans planAllFrames(Unit& unit, llvm::FunctionAnalysisManager& analyses);

void lowerMarkers(Unit& unit, const UnitGlobals& globals, const FramePlans& plans);

}  // namespace pathprof
