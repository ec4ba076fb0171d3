#include "pass/lower/tail_jumps.h"

#include <llvm/ADT/DenseMap.h>

#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

BasicBlock* copyUpToReturn(CallInst& call) {
  BasicBlock* block = BasicBlock::Create(call.getContext(), "jump", call.getFunction());
  SmallDenseMap<Value*, Value*> copies;
  for (Instruction& original : make_range(call.getIterator(), call.getParent()->end())) {
    if (markerOf(original)) continue;
    Instruction* copy = original.clone();
    for (Use& operand : copy->operands()) {
      if (Value* replacement = copies.lookup(operand)) operand = replacement;
    }
    copy->insertInto(block, block->end());
    copies[&original] = copy;
  }
  // LTO optimises again, and would join the two calls into one that is no jump.
  auto& jump = cast<CallInst>(block->front());
  jump.setCannotMerge();
  jump.setIsNoInline();
  return block;
}

}  // namespace

BasicBlock* splitOffJump(CallInst& call) {
  const Function& function = *call.getFunction();
  // A thunk that passes on arguments it does not know can only jump.
  if (call.isMustTailCall() && (function.isVarArg() || function.hasFnAttribute("thunk"))) {
    return nullptr;
  }
  BasicBlock* jump = function.doesNotRecurse() ? nullptr : copyUpToReturn(call);
  call.setTailCallKind(CallInst::TCK_None);
  return jump;
}

}  // namespace pathprof
