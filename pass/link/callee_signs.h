// Tells a ThinLTO back end which of the functions that it calls are instrumented.
//
// A back end sees nothing of a callee that is too large to copy. But ThinLTO copies each small
// constant that code refers to. So a function with a frame has a *sign*, a constant that says of
// what kind, and a caller refers weakly to its callees' signs. No code ever reads one.
#pragma once

#include <vector>

#include <llvm/IR/Module.h>

namespace pathprof {

// For those of the module's functions that state their frames, and that no other can override.
void addSigns(llvm::Module& module);

std::vector<llvm::Value*> signsOfCallees(llvm::Function& caller);

// At the link: has each callee state what its sign says, and removes the signs that are not in use.
void takeDownSigns(llvm::Module& module);

}  // namespace pathprof
