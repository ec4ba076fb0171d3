// Works around a fault of LLVM 19's fast register allocator, which runs at -O0.
//
// The outputs of an asm goto are saved at the start of each block that it can jump to. If that
// block has other work, such as a counter, an output may be read back before it has been saved.
#pragma once

#include <llvm/IR/Function.h>

namespace pathprof {

// Gives each jump of an asm goto with outputs an empty block to land in.
void shieldAsmGotoOutputs(llvm::Function& function);

}  // namespace pathprof
