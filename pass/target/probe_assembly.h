// Tells the assembly that MachineBuilder makes from the program's own.
#pragma once

#include <llvm/IR/Instructions.h>

namespace pathprof {

inline bool isProbeAssembly(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->isInlineAsm() &&
         call->hasMetadata(llvm::LLVMContext::MD_nosanitize);
}

}  // namespace pathprof
