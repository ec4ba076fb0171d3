#include "pass/lower/call_slots.h"

#include <tuple>

#include <llvm/IR/InstIterator.h>

#include "pass/ir/call_tags.h"
#include "pass/ir/inlining.h"
#include "pass/ir/known_callees.h"

namespace pathprof {

using namespace llvm;

namespace {

// What all the copies of a call have in common, whether they were inlined or not.
using SourceOfCall = std::tuple<const DIScope*, unsigned, unsigned>;

SourceOfCall sourceOf(const DILocation& at) {
  return {at.getScope(), at.getLine(), at.getColumn()};
}

DenseSet<SourceOfCall> inlinedCalls(const Module& module) {
  DenseSet<InlinedCopy> seen;
  DenseSet<SourceOfCall> calls;
  for (const Function& function : module) {
    for (const Instruction& instruction : instructions(function)) {
      for (InlinedCopy copy = copyOf(instruction); copy != nullptr && seen.insert(copy).second;
           copy = copy->getInlinedAt()) {
        calls.insert(sourceOf(*copy));
      }
    }
  }
  return calls;
}

bool calleeHasTimers(const CallBase& call, const FramePlans& plans) {
  auto* callee = dyn_cast<GlobalValue>(call.getCalledOperand()->stripPointerCasts());
  auto* function = dyn_cast_or_null<Function>(callee ? callee->getAliaseeObject() : nullptr);
  return function != nullptr &&
         (plans.contains(function) || statedFrames(*function) == Frames::kTimers);
}

// The slots whose calls the tree counts. For a CALL, it is the callee that does.
DenseMap<const Instruction*, std::pair<uint32_t, uint32_t>> countedSlots(const FramePlans& plans) {
  DenseMap<const Instruction*, std::pair<uint32_t, uint32_t>> slots;
  for (const auto& [function, plan] : plans) {
    for (const FramePlan::Event& event : plan.events) {
      const auto* call = dyn_cast<CallBase>(event.instruction);
      if (event.action != FramePlan::Action::kCall || call == nullptr) continue;
      const abi::SlotKind kind = plan.shapes[event.slot].kind;
      if (kind == abi::SlotKind::kExternal ||
          (kind == abi::SlotKind::kCall && calleeHasTimers(*call, plans))) {
        slots[call] = {plan.body, event.slot};
      }
    }
  }
  return slots;
}

}  // namespace

void findCallSlots(Unit& unit, const FramePlans& plans) {
  if (unit.taggedCalls().empty()) return;
  const auto slots = countedSlots(plans);
  const DenseSet<SourceOfCall> inlined = inlinedCalls(unit.module());
  SmallPtrSet<proto::Call*, 16> with_other_copies;
  for (Function& function : unit.module()) {
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallBase>(&instruction);
      proto::Call* described = call != nullptr ? takeTag(unit, *call) : nullptr;
      if (described == nullptr || function.hasAvailableExternallyLinkage()) continue;
      const auto slot = slots.find(call);
      const DILocation* at = locationOf(*call);
      if (slot == slots.end() || at == nullptr || inlined.contains(sourceOf(*at))) {
        with_other_copies.insert(described);
      }
      if (slot == slots.end()) continue;
      described->add_bodies(slot->second.first);
      described->add_slots(slot->second.second);
    }
  }
  for (proto::Call* call : unit.taggedCalls()) {
    call->set_slots_are_all(!call->slots().empty() && !with_other_copies.contains(call));
  }
}

}  // namespace pathprof
