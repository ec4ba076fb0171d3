#include "pass/target/long_blocks.h"

#include <vector>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>

#include "pass/target/probe_assembly.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr unsigned kMostPiecesInBlock = 128;

// Two blocks with a plain branch between them would be joined again. An empty asm goto keeps them
// apart.
void splitBefore(Instruction& first) {
  BasicBlock& block = *first.getParent();
  BasicBlock* rest = block.splitBasicBlock(&first);
  Instruction& branch = block.back();
  IRBuilder<> builder(&branch);
  auto* type = FunctionType::get(builder.getVoidTy(), false);
  builder.CreateCallBr(type, InlineAsm::get(type, "", "", /*hasSideEffects=*/true), rest, {});
  branch.eraseFromParent();
}

}  // namespace

void splitLongBlocks(Function& function) {
  std::vector<Instruction*> firsts;
  for (BasicBlock& block : function) {
    unsigned pieces = 0;
    for (Instruction& instruction : block) {
      if (isProbeAssembly(instruction) && ++pieces % kMostPiecesInBlock == 0) {
        firsts.push_back(&instruction);
      }
    }
  }
  // Backwards, so that each instruction moves only once.
  for (Instruction* first : reverse(firsts)) splitBefore(*first);
}

}  // namespace pathprof
