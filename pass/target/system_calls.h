// Recognises a system call that is written as inline assembly, as programs do where the C library
// has no function for it: asm("syscall" : "=a"(result) : "a"(SYS_clone3), "D"(&arguments), ...).
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/IRBuilder.h>

namespace pathprof {

// The call's number and its first three arguments, with null for any that it is not given. This is
// empty unless the assembly is that one instruction.
llvm::SmallVector<llvm::Value*> operandsOfSystemCall(const llvm::Instruction& instruction);

// Null if the program does not take it.
llvm::Value* resultOfSystemCall(llvm::IRBuilderBase& builder, llvm::CallBase& call);

}  // namespace pathprof
