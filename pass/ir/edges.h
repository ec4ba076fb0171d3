// Finds places for code on the edges of the control-flow graph.
#pragma once

#include <llvm/IR/BasicBlock.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace pathprof {

// Code on an edge into a join needs a new block between the two. But a computed goto, an asm goto
// and an exception each jump to a fixed block, and cannot be sent through another. Returns false
// for such an edge, unless it is the only way into its block.
inline bool carriesCode(const llvm::BasicBlock& from, const llvm::BasicBlock& to) {
  return to.getUniquePredecessor() != nullptr ||
         (!to.isEHPad() && !llvm::isa<llvm::IndirectBrInst, llvm::CallBrInst>(from.back()));
}

// Returns the instruction before which code runs only on that edge, which must carry code. Several
// edges between the two blocks count as one.
inline llvm::Instruction* placeOnEdge(llvm::BasicBlock& from, llvm::BasicBlock& to) {
  if (llvm::isa<llvm::BranchInst>(from.back()) && from.getUniqueSuccessor() != nullptr) {
    return &from.back();
  }
  if (to.getUniquePredecessor() != nullptr) return &*to.getFirstInsertionPt();
  llvm::BasicBlock* between = llvm::SplitBlockPredecessors(&to, {&from}, ".edge");
  between->back().setDebugLoc(from.back().getDebugLoc());
  // A loop's pragmas are kept on the branch of its back edge, and the new block's may now be that.
  if (llvm::MDNode* loop = from.back().getMetadata(llvm::LLVMContext::MD_loop)) {
    between->back().setMetadata(llvm::LLVMContext::MD_loop, loop);
  }
  return &between->back();
}

}  // namespace pathprof
