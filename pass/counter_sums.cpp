#include "pass/counter_sums.h"

#include <llvm/IR/InstIterator.h>

#include "pass/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

// How far to look for the block in which the arms of a branch meet again.
constexpr size_t kMostBlocksBetween = 12;

bool hasFixedCounter(const Instruction& instruction) {
  return markerOf(instruction) == Marker::kCount && isa<ConstantInt>(instruction.getOperand(0));
}

// The program might end, wait or write its profile here.
bool separates(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return instruction.isVolatile() || instruction.isAtomic() || isRealCall(instruction) ||
         (call != nullptr && (call->isInlineAsm() || call->doesNotReturn()));
}

// The next block that runs exactly as often as `from`, with nothing between that separates them.
BasicBlock* companionOf(BasicBlock& from) {
  SmallDenseMap<BasicBlock*, unsigned> missing_edges;
  SmallVector<BasicBlock*> ready;
  BasicBlock* block = &from;
  for (size_t passed = 0; passed <= kMostBlocksBetween; passed++) {
    if (!isa<BranchInst, SwitchInst>(block->back())) return nullptr;
    for (BasicBlock* next : successors(block)) {
      unsigned& missing = missing_edges.try_emplace(next, pred_size(next)).first->second;
      if (--missing == 0) ready.push_back(next);
    }
    if (ready.empty()) return nullptr;
    block = ready.pop_back_val();
    missing_edges.erase(block);
    if (block == &from) return nullptr;
    if (missing_edges.empty()) return block;
    if (any_of(*block, separates)) return nullptr;
  }
  return nullptr;
}

}  // namespace

void CounterSums::mergeIn(Function& function) {
  // A counter that is also subtracted from must stay whole, or it would fall below 0.
  SmallPtrSet<const Value*, 2> kept_whole;
  for (const Instruction& instruction : instructions(function)) {
    if (!hasFixedCounter(instruction)) continue;
    const auto* amount = dyn_cast<ConstantInt>(instruction.getOperand(1));
    if (amount != nullptr && amount->isNegative()) kept_whole.insert(instruction.getOperand(0));
  }

  SmallPtrSet<BasicBlock*, 32> done;
  std::vector<SmallVector<CallInst*, 2>> groups;
  for (BasicBlock& first : function) {
    SmallDenseMap<Value*, size_t> group_by_amount;
    for (BasicBlock* block = &first; block != nullptr && done.insert(block).second;
         block = group_by_amount.empty() ? nullptr : companionOf(*block)) {
      for (Instruction& instruction : *block) {
        if (separates(instruction)) group_by_amount.clear();
        if (!hasFixedCounter(instruction) || kept_whole.contains(instruction.getOperand(0))) {
          continue;
        }
        const auto [group, added] =
            group_by_amount.try_emplace(instruction.getOperand(1), groups.size());
        if (added) groups.emplace_back();
        groups[group->second].push_back(cast<CallInst>(&instruction));
      }
    }
  }
  for (const auto& markers : groups) {
    if (markers.size() > 1) merge(markers);
  }
}

void CounterSums::merge(ArrayRef<CallInst*> markers) {
  std::vector<uint32_t> members;
  for (const CallInst* marker : markers) members.push_back(constantArgument(*marker, 0));
  sort(members);
  const auto [counter, added] = counters_.try_emplace(members);
  if (added) {
    proto::Sum& sum = *unit_.description().add_sums();
    sum.set_counter(counter->second = unit_.addCounters(1));
    sum.mutable_members()->Add(members.begin(), members.end());
  }
  markers[0]->setArgOperand(
      0, ConstantInt::get(markers[0]->getOperand(0)->getType(), counter->second));
  for (CallInst* marker : markers.drop_front()) marker->eraseFromParent();
}

}  // namespace pathprof
