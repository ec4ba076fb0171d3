// Keeps the counts of a loop without calls in registers, and adds them to memory when it ends.
//
// The loop then has no marker, so the optimiser can vectorise it, turn it into a memset, or work
// the count out from the trip count, as it would in a plain build.
#pragma once

#include <llvm/IR/PassManager.h>

namespace pathprof {

// Returns whether it changed the function. Its analyses are left valid.
bool promoteCounters(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

}  // namespace pathprof
