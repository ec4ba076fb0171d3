#include "pass/target/asm_goto.h"

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace pathprof {

using namespace llvm;

void shieldAsmGotoOutputs(Function& function) {
  for (BasicBlock& block : function) {
    auto* jump = dyn_cast<CallBrInst>(&block.back());
    if (jump == nullptr || jump->use_empty()) continue;
    // The code generator gives a block with other ways in a landing block itself.
    for (BasicBlock* target : jump->getIndirectDests()) {
      if (target->getSinglePredecessor() == nullptr) continue;
      target->splitBasicBlock(target->getFirstInsertionPt());
    }
  }
}

}  // namespace pathprof
