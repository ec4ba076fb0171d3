// After optimisation: makes two copies of each function, as Arnold and Ryder (2001) did.
//
// The fast copy is the optimised code less its markers, with polls (poll_plan.h). The other one
// counts, and runs only in a burst. A function takes one of three forms:
//
//   apart     The copy that counts is a function of its own, to which the entry jumps. The fast one
//             then keeps the prologue and the registers of a plain build.
//   together  Both are in one function, because a burst can begin in a loop (loop_checks.h), or
//             because a jump could not pass its arguments on.
//   single    Its code cannot be copied, or is not optimised. Each count asks if it is in a burst.
#pragma once

#include "pass/lower/lower_markers.h"

namespace pathprof {

// For the functions that have plans.
void lowerLight(Unit& unit, const UnitGlobals& globals, const FramePlans& plans,
                llvm::FunctionAnalysisManager& analyses);

}  // namespace pathprof
