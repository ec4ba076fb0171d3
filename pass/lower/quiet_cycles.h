// Finds the loops that a function can stay in with no event: no call, and no frame's beginning or
// end. Nothing checks the tick there, so a program that hangs in one would not say where it is.
#pragma once

#include <vector>

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Function.h>

namespace pathprof {

// At least one block of each cycle that passes through none of `eventful`. It is one that branches,
// if the cycle has any, since the location of a mere jump says little.
std::vector<const llvm::BasicBlock*> blocksOnQuietCycles(
    const llvm::Function& function, const llvm::SmallPtrSetImpl<const llvm::BasicBlock*>& eventful);

}  // namespace pathprof
