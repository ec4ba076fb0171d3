// A coroutine before it is split.
//
// Each suspension is followed by a branch with three ways: resumed, destroyed, and the way back to
// the caller. That last way is taken as well as one of the others, not in place of it:
//
//     r = coro.suspend();
//     switch (r) { case 0: goto resume;  case 1: goto destroy;  default: goto epilogue; }
//
// With it, twice as much would flow out of a suspension as flows in. So the epilogue is left out of
// the function's graph, in which a coroutine then runs once from its entry to its end.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Function.h>

namespace pathprof {

// The suspension that ends the block's only predecessor, or null. It is negative on the way back.
llvm::Value* suspensionBefore(llvm::BasicBlock& block);

// Whether the block comes straight after a suspension that hands over to another coroutine, and
// ends in its branch. In LLVM 18, any code in it would keep that hand-over from becoming a jump.
bool branchesAfterTransfer(llvm::BasicBlock& block);

// The last instruction before which code surely runs on the way to a suspension.
llvm::Instruction* lastPlaceBefore(llvm::Instruction& suspension);

// Returns the blocks that the way back can reach. Each other way into them gets a block of its own,
// where it can be counted. Each suspension must end its block.
llvm::SmallPtrSet<llvm::BasicBlock*, 8> separateEpilogue(llvm::Function& function);

}  // namespace pathprof
