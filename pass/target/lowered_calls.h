// Asks the code generator which functions an instruction will call.
//
// `floor` is one instruction with SSE 4.1 and a call without it. A 128-bit remainder is a call,
// unless the divisor is one of certain constants and the function is not optimised for size. Such
// rules differ between processors and between versions of LLVM, so none is repeated here. The
// instruction is compiled alone, with its function's features, and the calls are read from the
// relocations. That takes some milliseconds, so the answers are kept.
#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Instruction.h>

namespace pathprof {

// One name for each call that these make, which lie in one block and do not use each other. It is
// empty too if the code generator cannot be asked.
std::vector<std::string> loweredCalls(llvm::ArrayRef<const llvm::Instruction*> instructions);

}  // namespace pathprof
