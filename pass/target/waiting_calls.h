// Knows the library functions in which a program waits for its next piece of work.
#pragma once

#include <llvm/IR/Instruction.h>

namespace pathprof {

bool isWaitingCall(const llvm::Instruction& instruction);

}  // namespace pathprof
