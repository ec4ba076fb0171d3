// A compilation for link-time optimisation stops part of the way through clang's pipeline. These
// do what lowering must not come before.
#pragma once

#include <llvm/IR/PassManager.h>
#include <llvm/Passes/OptimizationLevel.h>

namespace pathprof {

// Splits coroutines, and drops the bodies that are there only to be inlined. Neither kind of
// function has a frame, so neither has a lowered form that could be called.
void finishInlining(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);

// Vectorises and unrolls, as a compilation without ThinLTO would. It runs no other plugin's passes.
void runLastOptimizations(llvm::Module& module, llvm::OptimizationLevel level,
                          llvm::ModuleAnalysisManager& analyses,
                          llvm::function_ref<void(llvm::FunctionPassManager&)> before_vectorizer);

}  // namespace pathprof
