// Keeps a stack frame at -O0 from growing with the number of calls in its function.
//
// Our assembly needs certain registers. The fast register allocator saves a value that is in one of
// them in a place of its own, which it never uses again. So such values are put in variables here,
// and one variable serves many:
//
//     a = load x;               a = load x;  spill0 = a;
//     assembly;                 assembly;
//     call f(a);                call f(spill0);
#pragma once

#include <llvm/IR/Function.h>

namespace pathprof {

// Does nothing to a function that is optimised.
void shareSpills(llvm::Function& function);

}  // namespace pathprof
