// Finds where a function has made its last call, so that only those runs of it that made one pay to
// put the cursor back.
#pragma once

#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Instruction.h>

namespace pathprof {

// Returns places for code, of which control passes one on each way from one of `calls` to a return,
// after the last of them. `calls` are in the order of the code. It may split edges.
std::vector<llvm::Instruction*> placesAfterLastCalls(llvm::Function& function,
                                                     llvm::ArrayRef<llvm::Instruction*> calls);

}  // namespace pathprof
