// Finds where a function has made its last call.
//
// A call moves the cursor, and a function whose caller may have no timers must put it back. Doing
// so at each return would charge the runs that made no call. So it is done after the last call:
//
//     if (rare) { f(); g(); /* here */ }
//     return;
//
// Each way from a call to a return passes one such place, and no call follows it.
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
