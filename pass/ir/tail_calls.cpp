#include "pass/ir/tail_calls.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr unsigned kMaxJumps = 8;

// Whether the function returns what the call did, going by what the code generator accepts.
bool isResultOf(const Value* returned, const CallInst& call) {
  while (isa_and_nonnull<TruncInst, BitCastInst, PtrToIntInst, IntToPtrInst>(returned)) {
    returned = cast<Instruction>(returned)->getOperand(0);
  }
  return returned == nullptr || returned == &call || isa<UndefValue>(returned) ||
         returned == call.getReturnedArgOperand();
}

// Follows the code after a call to a return, through instructions that have no effect.
bool leadsToReturn(const CallInst& call, bool any_result) {
  SmallDenseMap<const Value*, const Value*> phis;
  SmallPtrSet<const Value*, 8> dependent = {&call};
  const auto resolve = [&](const Value* value) {
    const Value* incoming = phis.lookup(value);
    return incoming != nullptr ? incoming : value;
  };
  unsigned jumps = 0;
  for (const Instruction* at = call.getNextNode(); jumps <= kMaxJumps;) {
    if (const auto* exit = dyn_cast<ReturnInst>(at)) {
      const Value* returned = resolve(exit->getReturnValue());
      // A structure may be taken apart and put together again.
      return any_result || isResultOf(returned, call) ||
             (isa<InsertValueInst>(returned) && call.getType() == returned->getType());
    }
    if (const auto* jump = dyn_cast<BranchInst>(at); jump != nullptr && jump->isUnconditional()) {
      for (const PHINode& phi : jump->getSuccessor(0)->phis()) {
        phis[&phi] = resolve(phi.getIncomingValueForBlock(jump->getParent()));
      }
      at = &*jump->getSuccessor(0)->getFirstInsertionPt();
      jumps++;
      continue;
    }
    if (any_of(at->operands(), [&](const Use& use) { return dependent.contains(resolve(use)); })) {
      dependent.insert(at);
    }
    const auto* intrinsic = dyn_cast<IntrinsicInst>(at);
    const bool harmless = markerOf(*at) ? !dependent.contains(at)
                          : intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic()
                              ? true
                              : !at->isTerminator() && !at->mayReadOrWriteMemory() &&
                                    !at->mayHaveSideEffects() && !isa<CallBase, AllocaInst>(at);
    if (!harmless) return false;
    at = at->getNextNode();
  }
  return false;
}

// Copies the blocks that follow `block` into it, up to the return.
void absorbSuccessors(BasicBlock& block) {
  auto* jump = dyn_cast<BranchInst>(&block.back());
  if (jump == nullptr) return;
  ValueToValueMapTy copies;
  const auto copy_of = [&](Value* value) -> Value* {
    return copies.count(value) != 0 ? static_cast<Value*>(copies[value]) : value;
  };
  for (const BranchInst* at = jump; at != nullptr;) {
    BasicBlock& next = *at->getSuccessor(0);
    for (PHINode& phi : next.phis()) {
      copies[&phi] = copy_of(phi.getIncomingValueForBlock(at->getParent()));
    }
    at = dyn_cast<BranchInst>(&next.back());
    for (Instruction& original : make_range(next.getFirstInsertionPt(), next.end())) {
      if (&original == at) break;
      Instruction* copy = original.clone();
      for (Use& operand : copy->operands()) operand = copy_of(operand);
      copy->insertInto(&block, jump->getIterator());
      copies[&original] = copy;
    }
  }
  jump->getSuccessor(0)->removePredecessor(&block, /*KeepOneInputPHIs=*/true);
  jump->eraseFromParent();
}

void moveBeforeCall(Instruction& instruction, CallInst& call) {
  if (instruction.getParent() != call.getParent() || instruction.comesBefore(&call)) return;
  for (Value* operand : instruction.operands()) {
    if (auto* needed = dyn_cast<Instruction>(operand)) moveBeforeCall(*needed, call);
  }
  instruction.moveBefore(*call.getParent(), call.getIterator());
}

void isolate(CallInst& call, bool move_leaves) {
  absorbSuccessors(*call.getParent());
  for (Instruction& later :
       make_early_inc_range(make_range(std::next(call.getIterator()), call.getParent()->end()))) {
    const std::optional<Marker> marker = markerOf(later);
    if (marker && (move_leaves || marker != Marker::kLeave)) moveBeforeCall(later, call);
  }
}

template <typename Wanted>
std::vector<CallInst*> isolateAll(Function& function, bool move_leaves, Wanted wanted) {
  std::vector<CallInst*> calls;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (call != nullptr && isRealCall(*call) && wanted(*call)) calls.push_back(call);
  }
  if (calls.empty()) return {};
  for (CallInst* call : calls) isolate(*call, move_leaves);
  const std::vector<WeakVH> handles(calls.begin(), calls.end());
  EliminateUnreachableBlocks(function);
  calls.clear();
  for (Value* call : handles) {
    if (call != nullptr) calls.push_back(cast<CallInst>(call));
  }
  return calls;
}

}  // namespace

bool isInTailPosition(const CallInst& call) {
  return call.isMustTailCall() || leadsToReturn(call, /*any_result=*/false);
}

void clearWayForTailRecursion(Function& function) {
  isolateAll(function, /*move_leaves=*/true, [&](const CallInst& call) {
    return call.getCalledFunction() == &function && leadsToReturn(call, /*any_result=*/true);
  });
}

std::vector<CallInst*> isolateTailCalls(Function& function) {
  return isolateAll(function, /*move_leaves=*/false, [](const CallInst& call) {
    return call.isTailCall() && isInTailPosition(call);
  });
}

}  // namespace pathprof
