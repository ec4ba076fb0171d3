#include "pass/lower/timers.h"

#include <llvm/IR/IntrinsicInst.h>

#include "pass/ir/edges.h"
#include "pass/ir/markers.h"
#include "pass/lower/last_calls.h"
#include "pass/target/machine.h"

namespace pathprof {

using namespace llvm;

namespace {

using Event = FramePlan::Event;
using Action = FramePlan::Action;

constexpr int64_t slotOffset(uint32_t slot) { return sizeof(abi::Node) + slot * sizeof(abi::Slot); }

// A frame or a call site: a slot of this function's node, or the one slot of a target's.
struct SlotRef {
  Value* node;
  int64_t offset;
};

class Timers {
 public:
  Timers(Unit& unit, const UnitGlobals& globals, Function& function, const FramePlan& plan)
      : unit_(unit),
        globals_(globals),
        function_(function),
        plan_(plan),
        body_(unit.description().bodies(plan.body)) {}

  Instruction* run() {
    emitEntry();
    for (const Event& event : plan_.events) {
      if (event.is_tail_call) prepareJump(cast<CallInst>(*event.instruction));
    }
    if (plan_.has_unknown_callers) restoreCursor();
    // Backwards, so that splitting a block moves few instructions.
    for (const Event& event : reverse(plan_.events)) emit(event);
    return node_;
  }

 private:
  SlotRef slot(uint32_t index) const { return {node_, slotOffset(index)}; }

  Value* tick(MachineBuilder& builder) const {
    Value* word = builder.loadPointer(globals_.unit(), offsetof(abi::Unit, tick));
    return builder.loadWord(word, 0, /*is_volatile=*/true);
  }

  void countCall(MachineBuilder& builder, SlotRef frame, Repetition repetition, bool shared) const {
    builder.add(builder.at(frame.node, frame.offset + offsetof(abi::Slot, calls)),
                builder.getInt64(1), repetition, shared && unit_.settings().fibers);
  }

  // Unoptimised code would keep the thread in two more stack slots of every frame.
  Value* cursor(MachineBuilder& builder) const {
    Value* thread =
        thread_ != nullptr ? thread_ : builder.loadPointer(node_, offsetof(abi::Node, thread));
    return builder.at(thread, offsetof(abi::ThreadHead, cursor));
  }

  void setCursor(MachineBuilder& builder, Value* site) const {
    builder.store(site, cursor(builder), 0);
  }

  void setCursor(MachineBuilder& builder, SlotRef site, Repetition repetition) const {
    Value* address = builder.at(site.node, site.offset);
    if (repetition != Repetition::kInLoop) return setCursor(builder, address);
    builder.storeAddress(address, cursor(builder));
  }

  // Code without timers does not set the cursor before its next call.
  void restoreCursor() {
    std::vector<Instruction*> moves;
    for (const Event& event : plan_.events) {
      if (isRealCall(*event.instruction) || event.action == Action::kLand) {
        moves.push_back(event.instruction);
      }
    }
    for (Instruction* place : placesAfterLastCalls(function_, moves)) {
      MachineBuilder builder(place);
      setCursor(builder, site_);
    }
  }

  // Taking the thread from the node would save a register. But the address of each store to the
  // cursor would then wait for the load of the one before, which doubles the cost of a call.
  void emitEntry() {
    Value* self = globals_.selfAddress(function_);
    MachineBuilder builder(afterAllocas(function_));
    Value* offset = builder.loadWord(globals_.unit(), offsetof(abi::Unit, tls_offset));
    Value* thread = builder.loadThreadWord(offset);
    Value* site =
        builder.loadPointer(thread, offsetof(abi::ThreadHead, cursor), /*is_volatile=*/true);
    Value* node = builder.loadPointer(site, offsetof(abi::Slot, callee), /*is_volatile=*/true);
    Value* key = builder.CreateAdd(builder.getInt64(globals_.bodyId(plan_.body)), tick(builder));
    builder.beginRarely(
        builder.CreateICmpNE(builder.loadWord(node, offsetof(abi::Node, key)), key));
    Value* entered = builder.callStub(PATHPROF_STUB("enter"), {globals_.addBody(plan_.body), self});
    Value* new_node = builder.CreateExtractValue(entered, 0);
    Value* new_site = builder.CreateExtractValue(entered, 1);
    Value* new_thread = builder.loadPointer(new_node, offsetof(abi::Node, thread));
    builder.endRarely();
    if (!function_.hasOptNone()) thread_ = builder.merge(thread, new_thread);
    site_ = builder.merge(site, new_site);
    node_ = cast<Instruction>(builder.merge(node, new_node));
    countCall(builder, slot(0), Repetition::kAtMostOnce, /*shared=*/false);
  }

  // Calls the stub if the frame is clocked, or a tick has passed since it was stamped. The stub
  // tests that too, so where speed cannot matter it is always called, which takes less code.
  void check(MachineBuilder& builder, SlotRef frame, StringRef stub, Repetition repetition) const {
    if (repetition == Repetition::kDeadEnd) {
      builder.callStub(stub, {builder.at(frame.node, frame.offset)});
      return;
    }
    Value* stamp = builder.loadWord(frame.node, frame.offset + offsetof(abi::Slot, stamp),
                                    /*is_volatile=*/true);
    builder.beginRarely(builder.CreateICmpNE(stamp, tick(builder)));
    builder.callStub(stub, {builder.at(frame.node, frame.offset)});
    builder.endRarely();
  }

  void enterFrame(MachineBuilder& builder, SlotRef frame, Repetition repetition) const {
    check(builder, frame, PATHPROF_STUB("enter_frame"), repetition);
    countCall(builder, frame, repetition, /*shared=*/true);
  }

  SlotRef enterTarget(MachineBuilder& builder, SlotRef site, const Event& event) const {
    Value* target = cast<CallBase>(event.instruction)->getCalledOperand();
    Value* address = builder.CreatePtrToInt(target, builder.getInt64Ty());
    Value* id = builder.CreateMul(address, builder.getInt64(abi::kTargetSpread));
    Value* mask = builder.loadWord(site.node, site.offset + offsetof(abi::Slot, target_mask),
                                   /*is_volatile=*/true);
    Value* targets = builder.loadPointer(site.node, site.offset + offsetof(abi::Slot, targets),
                                         /*is_volatile=*/true);
    Value* place = builder.CreateAnd(builder.CreateLShr(id, abi::kTargetShift), mask);
    Value* node = builder.loadPointer(builder.CreateGEP(builder.getPtrTy(), targets, place), 0,
                                      /*is_volatile=*/true);
    Value* key = builder.CreateAdd(id, tick(builder));
    builder.beginRarely(
        builder.CreateICmpNE(builder.loadWord(node, offsetof(abi::Node, key)), key));
    Value* entered = builder.callStub(
        PATHPROF_STUB("enter_target"),
        {builder.at(site.node, site.offset), address, builder.getInt64(event.table)});
    Value* new_node = builder.CreateExtractValue(entered, 0);
    builder.endRarely();
    const SlotRef frame = {builder.merge(node, new_node), slotOffset(0)};
    countCall(builder, frame, event.repetition, /*shared=*/true);
    return frame;
  }

  void land(MachineBuilder& builder, uint32_t frame) const {
    builder.callStub(PATHPROF_STUB("land"), {builder.at(node_, slotOffset(frame))});
  }

  // Returning through each frame keeps stacks and times exact. But on a cycle the stack would grow
  // without end, so there the call stays a jump, and the outermost frame leaves for all. This makes
  // the block for that jump, before timers are put between the call and its return.
  void prepareJump(CallInst& call) {
    // A thunk that passes on arguments it does not know can only jump.
    if (call.isMustTailCall() && (function_.isVarArg() || function_.hasFnAttribute("thunk")))
      return;
    if (!function_.doesNotRecurse()) {
      BasicBlock* block = jumps_[&call] = BasicBlock::Create(call.getContext(), "jump", &function_);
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
    }
    call.setTailCallKind(CallInst::TCK_None);
  }

  static void jumpIfOnCycle(MachineBuilder& builder, Instruction& call, SlotRef site,
                            BasicBlock* jump) {
    Value* jumps = builder.load(builder.getInt8Ty(), site.node, site.offset + abi::kJumpsOffset,
                                /*is_volatile=*/true);
    SplitBlockAndInsertIfThen(builder.CreateIsNotNull(jumps), call.getIterator(), false, nullptr,
                              nullptr, nullptr, jump);
  }

  // Where control is once the call has returned, or null if it does not.
  static Instruction* placeAfter(Instruction& call) {
    auto* invoke = dyn_cast<InvokeInst>(&call);
    Instruction* next =
        invoke != nullptr ? &*invoke->getNormalDest()->getFirstInsertionPt() : call.getNextNode();
    const auto* plain = dyn_cast<CallInst>(&call);
    if (isa<UnreachableInst>(next) || (plain != nullptr && plain->isMustTailCall())) return nullptr;
    return invoke != nullptr ? placeOnEdge(*invoke->getParent(), *invoke->getNormalDest()) : next;
  }

  void emitCall(const Event& event) {
    Instruction& instruction = *event.instruction;
    const proto::Slot& described = body_.slots(event.slot);
    SlotRef site = slot(event.slot);
    MachineBuilder before(&instruction);
    if (described.kind() == proto::Slot::EXTERNAL) enterFrame(before, site, event.repetition);
    if (described.kind() == proto::Slot::INDIRECT) {
      site = enterTarget(before, site, event);
    }
    if (isRealCall(instruction)) setCursor(before, site, event.repetition);
    if (BasicBlock* jump = jumps_.lookup(&instruction)) {
      jumpIfOnCycle(before, instruction, site, jump);
    }

    auto* call = dyn_cast<CallInst>(&instruction);
    const bool returns_twice = call != nullptr && call->canReturnTwice();
    if (described.kind() == proto::Slot::CALL && !returns_twice) return;
    Instruction* next = placeAfter(instruction);
    if (next == nullptr) return;
    MachineBuilder after(next);
    after.SetCurrentDebugLocation(before.getCurrentDebugLocation());
    if (returns_twice) {
      if (described.kind() == proto::Slot::CALL) return land(after, described.parent());
      // Whatever leads to a second return moves the cursor. The first is like any other call's.
      Value* last_call = after.loadPointer(cursor(after), 0, /*is_volatile=*/true);
      after.beginRarely(after.CreateICmpNE(last_call, after.at(site.node, site.offset)));
      land(after, described.parent());
      after.otherwise();
    }
    check(after, site, PATHPROF_STUB("leave_frame"), event.repetition);
  }

  void emit(const Event& event) {
    Instruction& instruction = *event.instruction;
    MachineBuilder builder(event.action == Action::kLand ? instruction.getNextNode()
                                                         : &instruction);
    switch (event.action) {
      case Action::kEnter:
        enterFrame(builder, slot(event.slot), event.repetition);
        instruction.eraseFromParent();
        return;
      case Action::kLeave:
        check(builder, slot(event.slot), PATHPROF_STUB("leave_frame"), event.repetition);
        instruction.eraseFromParent();
        return;
      case Action::kCall:
        return emitCall(event);
      case Action::kLand:
        return land(builder, event.slot);
      case Action::kUnwind:
        return setCursor(builder, slot(0), event.repetition);
      case Action::kReturn:
        if (instruction.getParent()->getTerminatingMustTailCall() != nullptr) return;
        return check(builder, slot(0), PATHPROF_STUB("leave_frame"), event.repetition);
    }
  }

  Unit& unit_;
  const UnitGlobals& globals_;
  Function& function_;
  const FramePlan& plan_;
  const proto::Body& body_;
  Instruction* node_ = nullptr;
  Value* site_ = nullptr;
  Value* thread_ = nullptr;
  DenseMap<const Instruction*, BasicBlock*> jumps_;
};

}  // namespace

Instruction* emitTimers(Unit& unit, const UnitGlobals& globals, Function& function,
                        const FramePlan& plan) {
  return Timers(unit, globals, function, plan).run();
}

}  // namespace pathprof
