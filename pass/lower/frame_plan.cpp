#include "pass/lower/frame_plan.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "pass/ir/inlining.h"
#include "pass/ir/markers.h"
#include "pass/ir/plain_counts.h"
#include "pass/target/library_calls.h"

namespace pathprof {

using namespace llvm;

namespace {

using Action = FramePlan::Action;

// The tree counts an indirect call's targets, so the marker that would count them again can go.
uint32_t takeTargetMarker(CallBase& call) {
  for (Instruction* at = call.getPrevNode(); at != nullptr && !isRealCall(*at);
       at = at->getPrevNode()) {
    if (markerOf(*at) != Marker::kTarget || at->getOperand(1) != call.getCalledOperand()) continue;
    const uint32_t table = tableOf(cast<CallInst>(*at)).first_entry;
    at->eraseFromParent();
    return table;
  }
  return abi::kNoTable;
}

class Planner {
 public:
  Planner(Unit& unit, Function& function, const TargetLibraryInfo& library)
      : unit_(unit), function_(function), library_(library) {
    plan_.function = *unit.indexOf(function);
    plan_.body = unit.description().bodies_size();
    body_ = unit.description().add_bodies();
  }

  FramePlan run(ArrayRef<CallInst*> tail_calls) {
    const SmallPtrSet<const Instruction*, 8> is_tail_call(tail_calls.begin(), tail_calls.end());
    addOwnFrame();
    sortMarkers();
    const DenseMap<const BasicBlock*, Repetition> repetitions = repetitionsOf(function_);
    for (Instruction& instruction : instructions(function_)) {
      const size_t before = plan_.events.size();
      addEvent(instruction);
      if (plan_.events.size() != before) {
        plan_.events.back().repetition = repetitions.lookup(instruction.getParent());
        plan_.events.back().is_tail_call = is_tail_call.contains(&instruction);
      }
    }
    return std::move(plan_);
  }

 private:
  struct Frame {
    uint32_t function;
    proto::Slot::Tally tally;
    uint32_t slot = 0;  // Until it has one.
  };

  void addOwnFrame() {
    if (unit_.function(plan_.function).entries() == proto::Function::ENTRIES_UNKNOWN) {
      unit_.countCalls(plan_.function, proto::Function::ENTRIES_COUNTED);
    }
    proto::Slot& own = *body_->add_slots();
    own.set_function(plan_.function);
    if (unit_.isCoroutine(plan_.function)) own.set_tally(proto::Slot::CONTINUATION);
  }

  bool isOwn(const CallInst& marker) const {
    return constantArgument(marker, 0) == plan_.function && copyOf(marker) == nullptr &&
           constantArgument(marker, 1) == proto::Slot::ENTRY;
  }

  // A marker whose location does not lie directly in a copy of its function cannot make a frame.
  bool makesFrame(const CallInst& marker) {
    const uint32_t function = constantArgument(marker, 0);
    return unit_.isSubstantial(function) && copyOf(marker) != nullptr &&
           unit_.indexOf(*locationOf(marker)->getScope()->getSubprogram()) == function;
  }

  void sortMarkers() {
    std::vector<CallInst*> own_entries;
    for (CallInst* marker : frameMarkers(function_)) {
      const bool enters = markerOf(*marker) == Marker::kEnter;
      if (enters && isOwn(*marker)) {
        own_entries.push_back(marker);
      } else if (!makesFrame(*marker)) {
        countPlainly(unit_, *marker);
      } else {
        const auto tally = static_cast<proto::Slot::Tally>(constantArgument(*marker, 1));
        frames_.try_emplace(copyOf(*marker), Frame{uint32_t(constantArgument(*marker, 0)), tally});
      }
    }
    // The frame counts one entry. Where recursion became a loop, the markers count them all.
    if (own_entries.size() == 1 && own_entries[0]->getParent()->isEntryBlock()) {
      own_entries[0]->eraseFromParent();
    } else if (!own_entries.empty()) {
      addToCalls(unit_, afterAllocas(function_), plan_.function, proto::Slot::ENTRY, -1);
      for (CallInst* marker : own_entries) countPlainly(unit_, *marker);
    }
  }

  // Adds a slot for something at `location`, within the nearest frame around it.
  uint32_t addSlot(proto::Slot::Kind kind, const DILocation* location) {
    uint32_t depth = 0;
    const uint32_t parent = frameAround(location, depth);
    proto::Slot& slot = *body_->add_slots();
    slot.set_kind(kind);
    slot.set_parent(parent);
    slot.set_location(unit_.location(location));
    slot.set_inlined_depth(depth);
    return body_->slots_size() - 1;
  }

  uint32_t frameAround(const DILocation* location, uint32_t& depth) {
    for (InlinedCopy copy = location != nullptr ? location->getInlinedAt() : nullptr;
         copy != nullptr; copy = copy->getInlinedAt(), depth++) {
      const auto found = frames_.find(copy);
      if (found == frames_.end()) continue;
      Frame& frame = found->second;
      if (frame.slot == 0) {
        frame.slot = addSlot(proto::Slot::INLINED, copy);
        body_->mutable_slots(frame.slot)->set_function(frame.function);
        body_->mutable_slots(frame.slot)->set_tally(frame.tally);
      }
      return frame.slot;
    }
    return 0;
  }

  void addInFrame(Action action, Instruction& instruction) {
    uint32_t depth = 0;
    plan_.events.push_back({action, &instruction, frameAround(locationOf(instruction), depth)});
  }

  void addCall(proto::Slot::Kind kind, Instruction& call, StringRef callee = {}) {
    const uint32_t slot = addSlot(kind, locationOf(call));
    body_->mutable_slots(slot)->set_callee(GlobalValue::dropLLVMManglingEscape(callee).str());
    plan_.events.push_back({Action::kCall, &call, slot});
  }

  void addRealCall(CallBase& call) {
    const auto* callee = dyn_cast<GlobalValue>(call.getCalledOperand()->stripPointerCasts());
    if (callee == nullptr) {
      addCall(proto::Slot::INDIRECT, call);
      plan_.events.back().table = takeTargetMarker(call);
      return;
    }
    const auto* target = dyn_cast_or_null<Function>(callee->getAliaseeObject());
    if (target != nullptr && !target->isDeclarationForLinker() && !isa<GlobalIFunc>(callee)) {
      return addCall(proto::Slot::CALL, call);
    }
    if (!isTooCheapToTime(call, library_)) addCall(proto::Slot::EXTERNAL, call, callee->getName());
  }

  void addEvent(Instruction& instruction) {
    const std::optional<Marker> marker = markerOf(instruction);
    if (marker == Marker::kEnter) return addInFrame(Action::kEnter, instruction);
    if (marker == Marker::kLeave) return addInFrame(Action::kLeave, instruction);
    if (isa<LandingPadInst>(instruction)) return addInFrame(Action::kLand, instruction);
    if (isa<ResumeInst>(instruction))
      return plan_.events.push_back({Action::kUnwind, &instruction, 0});
    if (isa<ReturnInst>(instruction))
      return plan_.events.push_back({Action::kReturn, &instruction, 0});
    if (isRealCall(instruction)) return addRealCall(cast<CallBase>(instruction));
    if (const std::string name = implicitLibraryCall(instruction); !name.empty()) {
      addCall(proto::Slot::EXTERNAL, instruction, name);
    }
  }

  Unit& unit_;
  Function& function_;
  const TargetLibraryInfo& library_;
  FramePlan plan_;
  proto::Body* body_;
  DenseMap<InlinedCopy, Frame> frames_;
};

}  // namespace

FramePlan planFrames(Unit& unit, Function& function, ArrayRef<CallInst*> tail_calls,
                     const TargetLibraryInfo& library) {
  return Planner(unit, function, library).run(tail_calls);
}

}  // namespace pathprof
