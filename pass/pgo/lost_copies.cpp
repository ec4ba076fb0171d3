#include "pass/pgo/lost_copies.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "pass/ir/inlining.h"

namespace pathprof {

using namespace llvm;

namespace {

// The one way out of a block whose branch has a constant condition, or null.
const BasicBlock* knownSuccessor(const BasicBlock& block) {
  const Instruction& last = block.back();
  if (!isa<BranchInst, SwitchInst>(last)) return nullptr;
  const auto* condition = dyn_cast<ConstantInt>(last.getOperand(0));
  if (condition == nullptr) return nullptr;
  const auto* cases = dyn_cast<SwitchInst>(&last);
  return cases != nullptr ? cases->findCaseValue(condition)->getCaseSuccessor()
                          : last.getSuccessor(condition->isZero() ? 1 : 0);
}

// The inlined copies that can run, each with the function that it is a copy of.
DenseMap<InlinedCopy, DISubprogram*> liveCopies(const Function& function) {
  DenseMap<InlinedCopy, DISubprogram*> copies;
  SetVector<const BasicBlock*> live;
  live.insert(&function.getEntryBlock());
  for (size_t next = 0; next < live.size(); next++) {
    const BasicBlock* block = live[next];
    for (const Instruction& instruction : *block) {
      if (isa<PHINode, AllocaInst>(instruction)) continue;
      const DILocation* at = locationOf(instruction);
      while (at != nullptr && at->getInlinedAt() != nullptr &&
             copies.try_emplace(at->getInlinedAt(), at->getScope()->getSubprogram()).second) {
        at = at->getInlinedAt();
      }
    }
    const BasicBlock* known = knownSuccessor(*block);
    known != nullptr ? void(live.insert(known)) : live.insert(succ_begin(block), succ_end(block));
  }
  return copies;
}

}  // namespace

PreservedAnalyses NoteLostCopies::run(Function& function, FunctionAnalysisManager& analyses) {
  const auto before = liveCopies(function);
  PreservedAnalyses preserved = passes_.run(function, analyses);
  if (before.empty()) return preserved;
  DenseSet<InlinedCopy> left;
  for (const Instruction& instruction : instructions(function)) {
    if (isa<PHINode, AllocaInst>(instruction)) continue;
    InlinedCopy copy = copyOf(instruction);
    while (copy != nullptr && left.insert(copy).second) copy = copy->getInlinedAt();
  }
  for (const auto& [copy, subprogram] : before) {
    if (!left.contains(copy)) unit_->function(unit_->indexOf(*subprogram)).set_partial(true);
  }
  return preserved;
}

}  // namespace pathprof
