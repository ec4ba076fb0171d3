#include "pass/link/virtual_calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

#include "pass/ir/known_callees.h"
#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

// On a call: the last marker of a target before it is its own.
constexpr StringLiteral kHasMarker = "pathprof-has-target";

CallInst* targetMarkerBefore(CallBase& call) {
  for (Instruction* at = call.getPrevNode(); at != nullptr && !isRealCall(*at);
       at = at->getPrevNode()) {
    if (markerOf(*at) == Marker::kTarget) return cast<CallInst>(at);
  }
  return nullptr;
}

void hideFromProbes(Instruction& pointer) {
  for (Use& use : make_early_inc_range(pointer.uses())) {
    auto* probe = dyn_cast<CallBase>(use.getUser());
    if (probe == nullptr || isRealCall(*probe)) continue;
    IRBuilder<> builder(probe);
    use.set(builder.Insert(
        GetElementPtrInst::Create(builder.getInt8Ty(), &pointer, builder.getInt64(0))));
  }
}

}  // namespace

void hideTargetsOfProbes(Function& function) {
  SetVector<Instruction*> pointers;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    auto* pointer = call != nullptr ? dyn_cast<Instruction>(call->getCalledOperand()) : nullptr;
    if (pointer == nullptr) continue;
    pointers.insert(pointer);
    const CallInst* marker = targetMarkerBefore(*call);
    if (marker != nullptr && marker->getArgOperand(1) == pointer) {
      call->addFnAttr(Attribute::get(call->getContext(), kHasMarker));
    }
  }
  for (Instruction* pointer : pointers) hideFromProbes(*pointer);
}

bool nameTargetsOfDirectCalls(Function& function) {
  bool changed = false;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    Function* target = call != nullptr ? call->getCalledFunction() : nullptr;
    if (target == nullptr || !call->getAttributes().hasFnAttr(kHasMarker)) continue;
    call->removeFnAttr(kHasMarker);
    CallInst* marker = targetMarkerBefore(*call);
    if (marker != nullptr && statedNameHash(*target) != 0) marker->setArgOperand(1, target);
    changed = true;
  }
  return changed;
}

}  // namespace pathprof
