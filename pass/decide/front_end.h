// Reads the decisions of the source off the code that clang made, before any pass has changed it.
#pragma once

#include "pass/ir/unit.h"

namespace pathprof {

// Adds the function's decisions to the unit, and marks each edge with its outcomes.
void readDecisions(Unit& unit, llvm::Function& function);

}  // namespace pathprof
