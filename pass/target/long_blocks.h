// Keeps the time to compile a block linear in its calls.
//
// The code generator's LiveRangeShrink numbers the rest of a block afresh after each piece of
// assembly with side effects, and each call has two such pieces around it. A function that makes
// 4,000 calls in a row took 30 times as long to compile as with clang's counters.
#pragma once

#include <llvm/IR/Function.h>

namespace pathprof {

// Splits each block that holds much of our assembly. It adds no machine instruction.
void splitLongBlocks(llvm::Function& function);

}  // namespace pathprof
