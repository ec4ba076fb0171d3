// Keeps markers from coming between a tail call and its return. Some programs fit their stack only
// while those calls are jumps.
#pragma once

#include <vector>

#include <llvm/IR/Instructions.h>

namespace pathprof {

// Whether only markers and jumps lie between the call and a return of its result.
bool isInTailPosition(const llvm::CallInst& call);

// Before optimisation: lets recursion become a loop, also where its result is added or multiplied.
void clearWayForTailRecursion(llvm::Function& function);

// After optimisation: gives each tail call a return of its own, with only the markers that leave
// inlined frames in between. Returns those calls.
std::vector<llvm::CallInst*> isolateTailCalls(llvm::Function& function);

}  // namespace pathprof
