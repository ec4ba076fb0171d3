#include "pass/lower/timers.h"

#include <llvm/IR/IntrinsicInst.h>

#include "pass/ir/edges.h"
#include "pass/ir/markers.h"
#include "pass/lower/last_calls.h"
#include "pass/lower/tail_jumps.h"
#include "pass/target/lock_calls.h"
#include "pass/target/machine.h"

namespace pathprof {

using namespace llvm;

namespace {

using Event = FramePlan::Event;
using Action = FramePlan::Action;
using CallForm = FramePlan::CallForm;

// Where control is once the call has returned, or null if it does not.
Instruction* placeAfter(Instruction& call) {
  auto* invoke = dyn_cast<InvokeInst>(&call);
  Instruction* next =
      invoke != nullptr ? &*invoke->getNormalDest()->getFirstInsertionPt() : call.getNextNode();
  const auto* plain = dyn_cast<CallInst>(&call);
  if (isa<UnreachableInst>(next) || (plain != nullptr && plain->isMustTailCall())) return nullptr;
  return invoke != nullptr ? placeOnEdge(*invoke->getParent(), *invoke->getNormalDest()) : next;
}

class Timers {
 public:
  Timers(Unit& unit, const UnitGlobals& globals, Function& function, const FramePlan& plan)
      : unit_(unit), globals_(globals), function_(function), plan_(plan) {}

  Instruction* run() {
    emitEntry();
    for (const Event& event : plan_.events) {
      if (!event.is_tail_call) continue;
      jumps_[event.instruction] = splitOffJump(cast<CallInst>(*event.instruction));
    }
    if (plan_.restores_cursor) restoreCursorAfterLastCalls();
    // Backwards, so that splitting a block moves few instructions.
    for (const Event& event : reverse(plan_.events)) emit(event);
    return node_;
  }

 private:
  static int64_t inFrame(uint32_t frame, size_t field) { return abi::offsetOfFrame(frame) + field; }

  Value* frameAt(MachineBuilder& builder, uint32_t frame) const {
    return builder.at(node_, abi::offsetOfFrame(frame));
  }

  Value* siteAt(MachineBuilder& builder, uint32_t slot) const {
    return builder.at(node_, plan_.shapes[slot].offset);
  }

  // A function that makes calls keeps the thread in a register. Loading it from the node would make
  // the address of each store to the cursor wait for the load before, which doubles a call's cost.
  // Any other needs it only to read the tick, for which nothing waits.
  Value* thread(MachineBuilder& builder) const {
    return thread_ != nullptr ? thread_ : builder.loadPointer(node_, offsetof(abi::Node, thread));
  }

  static Value* tickWord(MachineBuilder& builder, Value* thread) {
    return builder.loadPointer(thread, offsetof(abi::ThreadHead, tick), /*is_volatile=*/true);
  }

  Value* cursor(MachineBuilder& builder) const {
    return builder.at(thread(builder), offsetof(abi::ThreadHead, cursor));
  }

  void countCall(MachineBuilder& builder, uint32_t frame, Repetition repetition) const {
    builder.add(builder.at(node_, inFrame(frame, offsetof(abi::Frame, calls))), builder.getInt64(1),
                repetition, /*locked=*/frame != 0 && unit_.settings().fibers);
  }

  // For when control passes between `frame` and the frame around it.
  void markBusy(MachineBuilder& builder, uint32_t frame, bool is_inside) const {
    const uint8_t outside = frame != 0 ? plan_.busy[plan_.shapes[frame].parent] : 0;
    if (plan_.busy[frame] == outside) return;
    builder.store(builder.getInt8(is_inside ? plan_.busy[frame] : outside), node_,
                  inFrame(0, offsetof(abi::Frame, busy)));
  }

  void restoreCursor(MachineBuilder& builder) const {
    builder.store(builder.loadPointer(node_, offsetof(abi::Node, site)), cursor(builder), 0);
  }

  // Code without timers does not set the cursor before its next call.
  void restoreCursorAfterLastCalls() {
    std::vector<Instruction*> calls;
    for (const Event& event : plan_.events) {
      if (isRealCall(*event.instruction)) calls.push_back(event.instruction);
    }
    for (Instruction* place : placesAfterLastCalls(function_, calls)) {
      MachineBuilder builder(place);
      restoreCursor(builder);
    }
  }

  void emitEntry() {
    Value* self = globals_.selfAddress(function_);
    MachineBuilder builder(afterAllocas(function_));
    Value* offset = builder.loadWord(globals_.unit(), offsetof(abi::Unit, tls_offset));
    Value* thread = builder.loadThreadWord(offset);
    Value* site =
        builder.loadPointer(thread, offsetof(abi::ThreadHead, cursor), /*is_volatile=*/true);
    Value* node = builder.loadPointer(site, offsetof(abi::Site, callee), /*is_volatile=*/true);
    Value* word = tickWord(builder, thread);
    Value* key = builder.CreateAdd(builder.getInt64(globals_.bodyId(plan_.body)),
                                   builder.loadWord(word, 0, /*is_volatile=*/true));
    builder.beginRarely(
        builder.CreateICmpNE(builder.loadWord(node, offsetof(abi::Node, key)), key));
    Value* new_node =
        builder.callStub(PATHPROF_STUB("enter"), {globals_.addBody(function_, plan_), self});
    const bool keeps_thread =
        !function_.hasOptNone() && any_of(plan_.events, [](const Event& event) {
          return isRealCall(*event.instruction) && event.repetition != Repetition::kDeadEnd;
        });
    // A leaf with no loop is over so soon that it can spare a register for the tick's address.
    const bool keeps_word =
        !function_.hasOptNone() && !keeps_thread && plan_.busy.size() == 1 && plan_.busy[0] == 0;
    Value* new_thread = keeps_thread || keeps_word
                            ? builder.loadPointer(new_node, offsetof(abi::Node, thread))
                            : nullptr;
    Value* new_word = keeps_word ? tickWord(builder, new_thread) : nullptr;
    builder.endRarely();
    if (keeps_thread) thread_ = builder.merge(thread, new_thread);
    if (keeps_word) tick_word_ = builder.merge(word, new_word);
    node_ = cast<Instruction>(builder.merge(node, new_node));
    countCall(builder, 0, Repetition::kAtMostOnce);
    markBusy(builder, 0, /*is_inside=*/true);
  }

  // Whether the stamp at `offset` in the node, such as a frame's, is not that of the current tick.
  Value* isStale(MachineBuilder& builder, int64_t offset) const {
    Type* half = builder.getInt32Ty();
    Value* word = tick_word_ != nullptr ? tick_word_ : tickWord(builder, thread(builder));
    Value* tick = builder.load(half, word, 0, /*is_volatile=*/true);
    static_assert(offsetof(abi::Frame, stamp) == 0);
    return builder.CreateICmpNE(builder.load(half, node_, offset), tick);
  }

  // Calls the stub if the frame is clocked, or a tick has passed since it was stamped. The stub
  // tests that too, so where speed cannot matter it is always called, which takes less code.
  void check(MachineBuilder& builder, uint32_t frame, StringRef stub, Repetition repetition) const {
    if (repetition == Repetition::kDeadEnd) {
      builder.callStub(stub, {frameAt(builder, frame)});
      return;
    }
    builder.beginRarely(isStale(builder, abi::offsetOfFrame(frame)));
    builder.callStub(stub, {frameAt(builder, frame)});
    builder.endRarely();
  }

  void leaveFrame(MachineBuilder& builder, uint32_t frame, Repetition repetition) const {
    markBusy(builder, frame, /*is_inside=*/false);
    check(builder, frame, PATHPROF_STUB("leave_frame"), repetition);
  }

  void land(MachineBuilder& builder, uint32_t frame) const {
    builder.callStub(PATHPROF_STUB("land"), {frameAt(builder, frame)});
  }

  // A call from a node on a cycle is itself on one only if it has led to a function with timers.
  void jumpIfOnCycle(MachineBuilder& builder, Instruction& call, Value* site,
                     BasicBlock* jump) const {
    Value* jumps =
        builder.load(builder.getInt8Ty(), node_, inFrame(0, offsetof(abi::Frame, jumps)));
    builder.beginRarely(builder.CreateIsNotNull(jumps));
    Value* callee = builder.loadPointer(site, offsetof(abi::Site, callee), /*is_volatile=*/true);
    Value* has_timers =
        builder.CreateIsNotNull(builder.loadPointer(callee, offsetof(abi::Node, thread)));
    Instruction* rejoin = &*builder.GetInsertPoint();
    builder.CreateCondBr(has_timers, jump, call.getParent());
    rejoin->eraseFromParent();
  }

  LibraryTest libraryTestFor(const Event& event) const {
    if (unit_.settings().fibers) return LibraryTest::kAtomic;
    return event.form == CallForm::kShort ? LibraryTest::kInStub : LibraryTest::kInline;
  }

  // Goes on in the block for a LibrarySite that has the current tick at `stamp`. Otherwise
  // `call_stub` runs. Returns the frame's offset in the node.
  template <typename CallStub>
  int64_t beginLibraryFastPath(MachineBuilder& builder, const Event& event, size_t stamp,
                               CallStub call_stub) const {
    const int64_t site = plan_.shapes[event.slot].offset;
    builder.beginRarely(isStale(builder, site + stamp));
    call_stub(siteAt(builder, event.slot));
    builder.otherwise();
    return site + offsetof(abi::LibrarySite, library);
  }

  bool usesLock(const Event& event) const {
    return plan_.shapes[event.slot].form == abi::SiteForm::kLockSite;
  }

  static void enterLock(MachineBuilder& builder, const Event& event, Value* site) {
    const LockCall call = *lockCallOf(*event.instruction);
    Value* lock = call.is_indirect ? builder.loadPointer(call.operand, 0) : call.operand;
    builder.callStub(PATHPROF_STUB("enter_lock"),
                     {site, lock, builder.getInt64(static_cast<uint32_t>(call.use))});
  }

  void enterLibraryInline(MachineBuilder& builder, const Event& event) const {
    const size_t stamp =
        usesLock(event) ? offsetof(abi::LockSite, gate) : offsetof(abi::LibrarySite, library);
    const int64_t frame = beginLibraryFastPath(builder, event, stamp, [&](Value* site) {
      if (usesLock(event)) return enterLock(builder, event, site);
      builder.enterLibrary(site, nullptr, LibraryTest::kInStub);
    });
    builder.add(builder.at(node_, frame + offsetof(abi::Frame, calls)), builder.getInt64(1),
                event.repetition);
    builder.store(builder.getInt8(1), node_, frame + offsetof(abi::Frame, busy));
    builder.endRarely();
  }

  void leaveLibraryInline(MachineBuilder& builder, const Event& event) const {
    const int64_t frame = beginLibraryFastPath(
        builder, event, offsetof(abi::LibrarySite, library),
        [&](Value* site) { builder.leaveLibrary(site, LibraryTest::kInStub); });
    builder.store(builder.getInt8(0), node_, frame + offsetof(abi::Frame, busy));
  }

  // Returns the target's site.
  Value* enterTargetInline(MachineBuilder& builder, const Event& event, Value* address) const {
    const int64_t offset = plan_.shapes[event.slot].offset;
    Value* latest = builder.loadPointer(node_, offset + offsetof(abi::IndirectSite, latest), true);
    builder.beginRarely(builder.CreateIsNull(latest));
    Value* found =
        builder.enterTarget(siteAt(builder, event.slot), cursor(builder), address, false);
    builder.otherwise();
    builder.alsoRarely(
        builder.CreateICmpNE(builder.loadPointer(latest, offsetof(abi::Target, address)), address));
    if (plan_.shapes[event.slot].table != abi::kNoTable) {
      builder.add(builder.loadPointer(latest, offsetof(abi::Target, count)), builder.getInt64(1),
                  event.repetition);
    }
    Value* site = builder.at(latest, offsetof(abi::Target, site));
    builder.store(site, cursor(builder), 0);
    builder.endRarely();
    return builder.merge(site, found);
  }

  void setCursor(MachineBuilder& builder, const Event& event) const {
    Value* site = siteAt(builder, event.slot);
    if (event.repetition == Repetition::kInLoop) return builder.storeAddress(site, cursor(builder));
    builder.store(site, cursor(builder), 0);
  }

  // Returns the site that the callee will find.
  Value* emitBeforeCall(MachineBuilder& builder, const Event& event) const {
    Value* site = siteAt(builder, event.slot);
    const abi::SlotKind kind = plan_.shapes[event.slot].kind;
    if (kind == abi::SlotKind::kIndirect) {
      Value* target = cast<CallBase>(event.instruction)->getCalledOperand();
      if (event.form == CallForm::kInline) return enterTargetInline(builder, event, target);
      return builder.enterTarget(site, cursor(builder), target, unit_.settings().fibers);
    }
    const bool moves_cursor = isRealCall(*event.instruction);
    if (kind == abi::SlotKind::kExternal && event.form != CallForm::kInline) {
      if (usesLock(event)) return setCursor(builder, event), enterLock(builder, event, site), site;
      builder.enterLibrary(site, moves_cursor ? cursor(builder) : nullptr, libraryTestFor(event));
      return site;
    }
    if (moves_cursor) setCursor(builder, event);
    if (kind == abi::SlotKind::kExternal) enterLibraryInline(builder, event);
    return site;
  }

  void emitCall(const Event& event) {
    Instruction& instruction = *event.instruction;
    const abi::SlotShape& shape = plan_.shapes[event.slot];
    MachineBuilder before(&instruction);
    const DebugLoc location = before.getCurrentDebugLocation();
    Value* site = emitBeforeCall(before, event);
    if (BasicBlock* jump = jumps_.lookup(&instruction)) {
      jumpIfOnCycle(before, instruction, site, jump);
    }

    auto* call = dyn_cast<CallInst>(&instruction);
    const bool returns_twice = call != nullptr && call->canReturnTwice();
    if (shape.kind == abi::SlotKind::kCall && !returns_twice) return;
    Instruction* next = placeAfter(instruction);
    if (next == nullptr) return;
    MachineBuilder after(next);
    after.SetCurrentDebugLocation(location);
    if (returns_twice) {
      if (shape.kind != abi::SlotKind::kExternal) return land(after, shape.parent);
      // Whatever leads to a second return moves the cursor. The first is like any other call's.
      Value* last_call = after.loadPointer(cursor(after), 0, /*is_volatile=*/true);
      after.beginRarely(after.CreateICmpNE(last_call, siteAt(after, event.slot)));
      land(after, shape.parent);
      after.otherwise();
    }
    if (shape.kind == abi::SlotKind::kExternal && event.form == CallForm::kInline) {
      return leaveLibraryInline(after, event);
    }
    after.leaveLibrary(siteAt(after, event.slot), libraryTestFor(event));
  }

  void emit(const Event& event) {
    Instruction& instruction = *event.instruction;
    MachineBuilder builder(event.action == Action::kLand ? instruction.getNextNode()
                                                         : &instruction);
    switch (event.action) {
      case Action::kEnter:
        check(builder, event.slot, PATHPROF_STUB("enter_frame"), event.repetition);
        countCall(builder, event.slot, event.repetition);
        markBusy(builder, event.slot, /*is_inside=*/true);
        instruction.eraseFromParent();
        return;
      case Action::kLeave:
        leaveFrame(builder, event.slot, event.repetition);
        instruction.eraseFromParent();
        return;
      case Action::kCall:
        return emitCall(event);
      case Action::kLand:
        return land(builder, event.slot);
      case Action::kReturn:
        if (instruction.getParent()->getTerminatingMustTailCall() != nullptr) return;
        if (isa<ResumeInst>(instruction)) restoreCursor(builder);
        return leaveFrame(builder, 0, event.repetition);
    }
  }

  Unit& unit_;
  const UnitGlobals& globals_;
  Function& function_;
  const FramePlan& plan_;
  Instruction* node_ = nullptr;
  Value* thread_ = nullptr;
  Value* tick_word_ = nullptr;
  DenseMap<const Instruction*, BasicBlock*> jumps_;
};

}  // namespace

Instruction* emitTimers(Unit& unit, const UnitGlobals& globals, Function& function,
                        const FramePlan& plan) {
  return Timers(unit, globals, function, plan).run();
}

}  // namespace pathprof
