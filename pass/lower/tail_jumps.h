// A tail call is a jump, which would take its caller off the stack and skip that frame's exit. So
// with timers it becomes a call and a return. But on a recursive cycle the stack would then grow
// without end. There it must stay a jump, and the outermost frame leaves for all.
//
// Whether a call is on a cycle is known only at run time, so the code has both forms.
#pragma once

#include <llvm/IR/Instructions.h>

namespace pathprof {

// Makes `call` an ordinary one, before timers are put between it and its return. Returns a block
// that makes the jump instead, to which nothing leads yet, or null if none is needed.
llvm::BasicBlock* splitOffJump(llvm::CallInst& call);

}  // namespace pathprof
