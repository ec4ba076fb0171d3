// Keeps tail calls as jumps.
//
// Some programs fit their stack only while their tail calls are jumps, and a marker between a call
// and its return makes it an ordinary call. So the code up to the return is copied into the call's
// block, and its markers move before the call:
//
//     r = f(x); goto done;            count(1);
//     done: count(1); return r;       r = f(x); return r;
//
// No marker that moves depends on the call's result, and each way through the function still passes
// the same markers.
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
