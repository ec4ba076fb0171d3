#include "pass/ir/suspensions.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "pass/ir/llvm_versions.h"

namespace pathprof {

using namespace llvm;

namespace {

// Where the block goes when the suspension before it is -1.
BasicBlock* wayBackFrom(BasicBlock& block) {
  Value* suspension = suspensionBefore(block);
  if (suspension == nullptr) return nullptr;
  auto* back = cast<ConstantInt>(Constant::getAllOnesValue(suspension->getType()));
  if (auto* choice = dyn_cast<SwitchInst>(&block.back())) {
    if (choice->getCondition() != suspension) return nullptr;
    return choice->findCaseValue(back)->getCaseSuccessor();
  }
  auto* branch = dyn_cast<BranchInst>(&block.back());
  auto* test = branch != nullptr && branch->isConditional()
                   ? dyn_cast<ICmpInst>(branch->getCondition())
                   : nullptr;
  if (test == nullptr || test->getOperand(0) != suspension) return nullptr;
  const auto* other = dyn_cast<ConstantInt>(test->getOperand(1));
  if (other == nullptr) return nullptr;
  const bool holds = ICmpInst::compare(back->getValue(), other->getValue(), test->getPredicate());
  return branch->getSuccessor(holds ? 0 : 1);
}

}  // namespace

Value* suspensionBefore(BasicBlock& block) {
  using namespace PatternMatch;
  BasicBlock* before = block.getSinglePredecessor();
  Instruction* last = before != nullptr ? before->back().getPrevNode() : nullptr;
  return last != nullptr && match(last, m_Intrinsic<Intrinsic::coro_suspend>()) ? last : nullptr;
}

bool branchesAfterTransfer(BasicBlock& block) {
  return wayBackFrom(block) != nullptr &&
         any_of(*block.getSinglePredecessor(), transfersToCoroutine);
}

// Where await_suspend names the next coroutine, its call becomes a jump, and what follows is
// dropped.
Instruction* lastPlaceBefore(Instruction& suspension) {
  BasicBlock& block = *suspension.getParent();
  auto* save = dyn_cast<Instruction>(suspension.getOperand(0));
  if (save != nullptr && save->getParent() == &block) return save;
  if (const auto found = find_if(block, transfersToCoroutine); found != block.end()) return &*found;
  BasicBlock* before = block.getSinglePredecessor();
  return before != nullptr && transfersToCoroutine(before->back()) ? &before->back() : &suspension;
}

SmallPtrSet<BasicBlock*, 8> separateEpilogue(Function& function) {
  if (!function.isPresplitCoroutine()) return {};
  df_iterator_default_set<BasicBlock*> reached;
  std::vector<BasicBlock*> blocks;
  for (BasicBlock& block : function) {
    if (BasicBlock* back = wayBackFrom(block)) append_range(blocks, depth_first_ext(back, reached));
  }
  SmallPtrSet<BasicBlock*, 8> epilogue(blocks.begin(), blocks.end());
  for (BasicBlock* block : blocks) {
    SmallSetVector<BasicBlock*, 4> others;
    for (BasicBlock* from : predecessors(block)) {
      if (!epilogue.contains(from) && wayBackFrom(*from) != block) others.insert(from);
    }
    if (!others.empty()) SplitBlockPredecessors(block, others.getArrayRef(), ".end");
  }
  return epilogue;
}

}  // namespace pathprof
