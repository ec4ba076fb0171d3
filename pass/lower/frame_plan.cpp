#include "pass/lower/frame_plan.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "pass/ir/inlining.h"
#include "pass/ir/known_callees.h"
#include "pass/ir/markers.h"
#include "pass/ir/plain_counts.h"
#include "pass/lower/quiet_cycles.h"
#include "pass/target/library_calls.h"
#include "pass/target/lock_calls.h"
#include "pass/target/waiting_calls.h"

namespace pathprof {

using namespace llvm;

namespace {

using Action = FramePlan::Action;
using CallForm = FramePlan::CallForm;

// Each inline form adds blocks, and many of those would make compilation slower than linear.
constexpr unsigned kMostInlineCalls = 128;

// A block is seldom run if the static estimate has it run in fewer of the calls than 1 in this
// many.
constexpr uint64_t kSeldom = 16;

constexpr abi::KeyedTable kNoTargets = {abi::kNoTable, 0, 0};

// The tree counts an indirect call's targets, so the marker that would count them again can go.
abi::KeyedTable takeTargetMarker(CallBase& call) {
  for (Instruction* at = call.getPrevNode(); at != nullptr && !isRealCall(*at);
       at = at->getPrevNode()) {
    if (markerOf(*at) != Marker::kTarget || at->getOperand(1) != call.getCalledOperand()) continue;
    const abi::KeyedTable table = tableOf(cast<CallInst>(*at));
    at->eraseFromParent();
    return table;
  }
  return kNoTargets;
}

class Planner {
 public:
  Planner(Unit& unit, Function& function, FunctionAnalysisManager& analyses)
      : unit_(unit),
        function_(function),
        analyses_(analyses),
        library_(analyses.getResult<TargetLibraryAnalysis>(function)) {
    plan_.function = *unit.indexOf(function);
    plan_.body = unit.description().bodies_size();
    plan_.node_size = sizeof(abi::Node);
    body_ = unit.description().add_bodies();
  }

  FramePlan run(ArrayRef<CallInst*> tail_calls, bool has_unknown_callers) {
    const SmallPtrSet<const Instruction*, 8> is_tail_call(tail_calls.begin(), tail_calls.end());
    addOwnFrame();
    addInlinedFrames();
    repetitions_ = repetitionsOf(function_);
    for (Instruction& instruction : instructions(function_)) {
      const size_t before = plan_.events.size();
      addEvent(instruction);
      if (plan_.events.size() != before) {
        plan_.events.back().repetition = repetitions_.lookup(instruction.getParent());
        plan_.events.back().is_tail_call = is_tail_call.contains(&instruction);
      }
    }
    plan_.restores_cursor = has_unknown_callers && any_of(plan_.events, [](const auto& event) {
                              return isRealCall(*event.instruction);
                            });
    findBusyFrames();
    if (isLight()) {
      const uint32_t slot = addSlot(proto::Slot::CALL, nullptr);  // For signal handlers.
      plan_.shapes[slot].offset = placeSite(sizeof(uintptr_t));
    }
    if (unit_.settings().hasGraphs()) listGuests();
    return std::move(plan_);
  }

 private:
  struct Frame {
    uint32_t function;
    proto::Slot::Tally tally;
  };

  // Frames then count nothing, so markers must.
  bool isLight() const { return unit_.settings().isLight(); }

  void addOwnFrame() {
    if (!isLight() &&
        unit_.function(plan_.function).entries() == proto::Function::ENTRIES_UNKNOWN) {
      unit_.countCalls(plan_.function, proto::Function::ENTRIES_COUNTED);
    }
    plan_.shapes.emplace_back();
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
    return unit_.mayKeepFrame(function) && copyOf(marker) != nullptr &&
           (unit_.isLarge(function) || looping_.contains(copyOf(marker))) &&
           unit_.indexOf(*locationOf(marker)->getScope()->getSubprogram()) == function;
  }

  // Optimisation may have unrolled a copy's loops, or replaced them by calls.
  void findCopiesWithLoops() {
    SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
    FindFunctionBackedges(function_, back_edges);
    for (const auto& [from, to] : back_edges) {
      for (const BasicBlock* block : {from, to, from->getUniquePredecessor()}) {
        InlinedCopy copy = block != nullptr ? copyOf(block->back()) : nullptr;
        while (copy != nullptr && looping_.insert(copy).second) copy = copy->getInlinedAt();
      }
    }
  }

  void addInlinedFrames() {
    findCopiesWithLoops();
    std::vector<CallInst*> own_entries;
    for (CallInst* marker : frameMarkers(function_)) {
      const bool enters = markerOf(*marker) == Marker::kEnter;
      if (enters && isOwn(*marker)) {
        own_entries.push_back(marker);
      } else if (!makesFrame(*marker) ||
                 (frames_.size() + 1 == abi::kMaxFrames && !frames_.contains(copyOf(*marker)))) {
        countPlainly(unit_, *marker);
      } else {
        const auto tally = static_cast<proto::Slot::Tally>(constantArgument(*marker, 1));
        frames_.try_emplace(copyOf(*marker), Frame{uint32_t(constantArgument(*marker, 0)), tally});
        if (enters && isLight()) addToCalls(unit_, marker, constantArgument(*marker, 0), tally, 1);
      }
    }
    // The frame counts one entry. Where recursion became a loop, the markers count them all.
    if (isLight()) {
      for (CallInst* marker : own_entries) countPlainly(unit_, *marker);
    } else if (own_entries.size() == 1 && own_entries[0]->getParent()->isEntryBlock()) {
      own_entries[0]->eraseFromParent();
    } else if (!own_entries.empty()) {
      addToCalls(unit_, afterAllocas(function_), plan_.function, proto::Slot::ENTRY, -1);
      for (CallInst* marker : own_entries) countPlainly(unit_, *marker);
    }
    for (const auto& [copy, frame] : frames_) slotOfFrame(copy);
  }

  // Adds a slot for something at `location`, within the nearest frame around it.
  uint32_t addSlot(proto::Slot::Kind kind, const DILocation* location) {
    uint32_t depth = 0;
    InlinedCopy copy = location != nullptr ? location->getInlinedAt() : nullptr;
    for (; copy != nullptr && !frames_.contains(copy); copy = copy->getInlinedAt()) depth++;
    const uint32_t parent = copy != nullptr ? slotOfFrame(copy) : 0;
    proto::Slot& slot = *body_->add_slots();
    slot.set_kind(kind);
    slot.set_parent(parent);
    slot.set_location(unit_.location(location));
    slot.set_inlined_depth(depth);
    abi::SlotShape& shape = plan_.shapes.emplace_back();
    shape.parent = parent;
    shape.kind = static_cast<abi::SlotKind>(kind);
    return body_->slots_size() - 1;
  }

  uint32_t slotOfFrame(InlinedCopy copy) {
    if (const uint32_t known = plan_.inlined_frames.lookup(copy)) return known;
    const uint32_t slot = addSlot(proto::Slot::INLINED, copy);
    body_->mutable_slots(slot)->set_function(frames_[copy].function);
    body_->mutable_slots(slot)->set_tally(frames_[copy].tally);
    return plan_.inlined_frames[copy] = slot;
  }

  void addInFrame(Action action, Instruction& instruction) {
    plan_.events.push_back({action, &instruction, plan_.frameAround(locationOf(instruction))});
  }

  // Returns the offset of a new site of `size` bytes. The words that are left out are signposts.
  uint32_t placeSite(uint32_t size) {
    if (plan_.node_size - last_signpost_ > abi::kSignpostSpacing) {
      last_signpost_ = std::exchange(plan_.node_size, plan_.node_size + sizeof(uintptr_t));
    }
    return std::exchange(plan_.node_size, plan_.node_size + size);
  }

  abi::SlotShape& addCall(proto::Slot::Kind kind, Instruction& call, uint32_t size,
                          CallForm form = CallForm::kShort) {
    const uint32_t slot = addSlot(kind, locationOf(call));
    plan_.events.push_back(
        {.action = Action::kCall, .instruction = &call, .slot = slot, .form = form});
    plan_.shapes[slot].offset = placeSite(size);
    return plan_.shapes[slot];
  }

  void addExternalCall(Instruction& call, StringRef callee, bool is_library) {
    callee = GlobalValue::dropLLVMManglingEscape(callee);
    // Only the inline form can hand the runtime a lock.
    const bool uses_lock = lockCallOf(call).has_value();
    const CallForm form = uses_lock && !unit_.settings().fibers
                              ? CallForm::kInline
                              : formOf(call, /*wants_inline=*/is_library);
    const auto [site_form, size] =
        uses_lock ? std::pair(abi::SiteForm::kLockSite, sizeof(abi::LockSite))
        : isLight() && isWaitingCall(call)
            ? std::pair(abi::SiteForm::kWaitSite, sizeof(abi::LibrarySite))
        : form == CallForm::kInline
            ? std::pair(abi::SiteForm::kLibrarySite, sizeof(abi::LibrarySite))
            : std::pair(abi::SiteForm::kSite, sizeof(abi::Site));
    abi::SlotShape& shape = addCall(proto::Slot::EXTERNAL, call, size, form);
    shape.symbol = symbolHash(callee);
    shape.form = site_form;
    body_->mutable_slots()->rbegin()->set_callee(callee.str());
  }

  CallForm formOf(const Instruction& call, bool wants_inline) {
    if (unit_.settings().fibers || function_.hasOptSize() || runsSeldom(call) ||
        repetitions_.lookup(call.getParent()) == Repetition::kDeadEnd) {
      return CallForm::kShort;
    }
    if (!wants_inline) return CallForm::kPastTimed;
    const bool is_unoptimised =
        function_.hasOptNone() || unit_.description().optimization() == "O0";
    return is_unoptimised || ++inline_calls_ > kMostInlineCalls ? CallForm::kShort
                                                                : CallForm::kInline;
  }

  bool runsSeldom(const Instruction& instruction) {
    if (function_.hasOptNone()) return false;
    const auto& frequencies = analyses_.getResult<BlockFrequencyAnalysis>(function_);
    return frequencies.getBlockFreq(instruction.getParent()).getFrequency() <
           frequencies.getEntryFreq().getFrequency() / kSeldom;
  }

  void addRealCall(CallBase& call) {
    const auto* callee = dyn_cast<GlobalValue>(call.getCalledOperand()->stripPointerCasts());
    if (callee == nullptr) {
      const abi::KeyedTable table = isLight() ? kNoTargets : takeTargetMarker(call);
      abi::SlotShape& shape = addCall(proto::Slot::INDIRECT, call, sizeof(abi::IndirectSite),
                                      formOf(call, /*wants_inline=*/true));
      shape.table = table.first_entry;
      shape.table_bits = table.bits;
      return;
    }
    if (needsNoLibraryFrame(unit_, *callee)) {
      addCall(proto::Slot::CALL, call, sizeof(uintptr_t));
    } else if (!isTooCheapToTime(call, library_)) {
      addExternalCall(call, callee->getName(), callsStandardLibrary(call, library_));
    }
  }

  void addEvent(Instruction& instruction) {
    const std::optional<Marker> marker = markerOf(instruction);
    if (marker == Marker::kEnter) return addInFrame(Action::kEnter, instruction);
    if (marker == Marker::kLeave) return addInFrame(Action::kLeave, instruction);
    // Mode `light` learns of the time that an exception took only once the stack is gone.
    if (isa<LandingPadInst>(instruction) && isLight()) {
      return addExternalCall(instruction, "_Unwind_RaiseException", /*is_library=*/true);
    }
    if (isa<LandingPadInst>(instruction)) return addInFrame(Action::kLand, instruction);
    if (isa<ReturnInst, ResumeInst>(instruction)) {
      return plan_.events.push_back({Action::kReturn, &instruction, 0});
    }
    if (isRealCall(instruction)) return addRealCall(cast<CallBase>(instruction));
    if (const std::string name = implicitLibraryCall(instruction); !name.empty()) {
      addExternalCall(instruction, name, /*is_library=*/true);
    }
  }

  void listGuests() {
    DenseSet<InlinedCopy> seen;
    DenseSet<std::pair<uint32_t, uint32_t>> listed;
    for (const Instruction& instruction : instructions(function_)) {
      for (const DILocation* at = locationOf(instruction); at != nullptr; at = at->getInlinedAt()) {
        const InlinedCopy copy = at->getInlinedAt();
        if (copy == nullptr || !seen.insert(copy).second) break;
        const uint32_t guest = unit_.indexOf(*at->getScope()->getSubprogram());
        const uint32_t frame = plan_.frameAround(at);
        if (!frames_.contains(copy) &&
            unit_.function(guest).entries() != proto::Function::ENTRIES_UNKNOWN &&
            listed.insert({frame, guest}).second) {
          body_->mutable_slots(frame)->add_guests(guest);
        }
      }
    }
  }

  // A frame that can loop with no event names itself, if a byte can hold that. Any other leaves the
  // name of the frame around it.
  void findBusyFrames() {
    SmallPtrSet<const BasicBlock*, 32> eventful;
    for (const FramePlan::Event& event : plan_.events) {
      eventful.insert(event.instruction->getParent());
    }
    plan_.busy.resize(frames_.size() + 1);
    for (const BasicBlock* block : blocksOnQuietCycles(function_, eventful)) {
      const uint32_t frame = plan_.frameAround(locationOf(block->back()));
      frame < UINT8_MAX ? plan_.busy[frame] = frame + 1 : plan_.busy[0] = 1;
    }
    for (uint32_t frame = 1; frame < plan_.busy.size(); frame++) {
      if (plan_.busy[frame] == 0) plan_.busy[frame] = plan_.busy[plan_.shapes[frame].parent];
    }
  }

  Unit& unit_;
  Function& function_;
  FunctionAnalysisManager& analyses_;
  const TargetLibraryInfo& library_;
  FramePlan plan_;
  proto::Body* body_;
  MapVector<InlinedCopy, Frame> frames_;
  DenseSet<InlinedCopy> looping_;
  DenseMap<const BasicBlock*, Repetition> repetitions_;
  unsigned inline_calls_ = 0;
  uint32_t last_signpost_ = offsetof(abi::Node, signpost);
};

}  // namespace

uint32_t FramePlan::frameAround(const DILocation* location) const {
  InlinedCopy copy = location != nullptr ? location->getInlinedAt() : nullptr;
  while (copy != nullptr && !inlined_frames.contains(copy)) copy = copy->getInlinedAt();
  return inlined_frames.lookup(copy);
}

uint32_t symbolHash(StringRef name) { return abi::symbolHash(name.data(), name.size()); }

FramePlan planFrames(Unit& unit, Function& function, ArrayRef<CallInst*> tail_calls,
                     bool has_unknown_callers, FunctionAnalysisManager& analyses) {
  return Planner(unit, function, analyses).run(tail_calls, has_unknown_callers);
}

}  // namespace pathprof
