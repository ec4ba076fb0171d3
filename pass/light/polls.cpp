#include "pass/light/polls.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>

#include "pass/ir/edges.h"
#include "pass/ir/markers.h"
#include "pass/lower/tail_jumps.h"
#include "pass/target/lock_calls.h"
#include "pass/target/waiting_calls.h"

namespace pathprof {

using namespace llvm;

namespace {

// Each inline poll and each gate adds blocks, and many would make compilation slower than linear.
constexpr size_t kMostInlinePoints = 1024;

constexpr uint32_t kOddsOfCalleePolling = 100;

// Where control is once the call has returned, or null if it does not.
Instruction* placeAfterCall(Instruction& call) {
  auto* invoke = dyn_cast<InvokeInst>(&call);
  Instruction* next =
      invoke != nullptr ? &*invoke->getNormalDest()->getFirstInsertionPt() : call.getNextNode();
  if (isa<UnreachableInst>(next)) return nullptr;
  return invoke != nullptr ? placeOnEdge(*invoke->getParent(), *invoke->getNormalDest()) : next;
}

class PollEmitter {
 public:
  PollEmitter(const LightGlobals& globals, const FramePlan& plan, CodeCopy copy,
              const LightBuilder::Reading* entry)
      : globals_(globals), plan_(plan), copy_(copy), entry_(entry) {}

  void emit(const PollPoint& point, bool may_be_inline) {
    Instruction& instruction = *point.instruction;
    is_inline_ = may_be_inline && copy_ == CodeCopy::kFast && !point.is_dead_end &&
                 !instruction.getFunction()->hasOptNone();
    is_near_entry_ = entry_ != nullptr && point.is_near_entry;
    if (point.kind == PollPoint::Kind::kPoll) {
      poll(&instruction, point.slot);
      instruction.eraseFromParent();
      return;
    }
    announceWait(point, instruction);
    if (point.tail == PollPoint::Tail::kJump)
      return prepareJump(point, cast<CallInst>(instruction));
    if (point.tail == PollPoint::Tail::kCallInWindow) addJump(point);
    if (point.tail != PollPoint::Tail::kNone) {
      cast<CallInst>(instruction).setTailCallKind(CallInst::TCK_NoTail);
    }
    // The code generator would join two calls that end alike, and leave their marks behind.
    if (isRealCall(instruction)) cast<CallBase>(instruction).setCannotMerge();
    if (point.kind == PollPoint::Kind::kOwnCall) return mark(point, instruction);
    if (point.kind == PollPoint::Kind::kGatedCall) return gate(point, cast<CallBase>(instruction));
    pollAround(point, instruction);
  }

 private:
  Value* light() const { return globals_.light(); }

  bool isIndirect(const PollPoint& point) const {
    return plan_.shapes[point.slot].kind == abi::SlotKind::kIndirect;
  }

  void poll(Instruction* before, uint32_t slot, Value* target = nullptr) const {
    LightBuilder builder(before, light());
    if (!is_inline_) return builder.pollInStub(slot, target);
    builder.beginRarely(is_near_entry_ ? builder.hasTickedSince(*entry_) : builder.hasTicked());
    builder.report(abi::LightEvent::kPoll,
                   target != nullptr ? ArrayRef(target) : ArrayRef<Value*>(), slot);
  }

  void mark(const PollPoint& point, Instruction& call) const {
    LightBuilder(&call, light()).markSlot(point.slot);
  }

  void pollBefore(const PollPoint& point, Instruction& call) const {
    if (point.polls_before) poll(&call, plan_.shapes[point.slot].parent);
  }

  // A poll comes to the runtime just after a sleep, which is the worst moment for a periodic write.
  void announceWait(const PollPoint& point, Instruction& call) const {
    const abi::SlotShape& shape = plan_.shapes[point.slot];
    const std::optional<LockCall> lock = lockCallOf(call);
    if (lock ? lock->use == abi::LockUse::kRelease : !isWaitingCall(call)) return;
    LightBuilder builder(&call, light());
    if (is_inline_) {
      builder.beginRarely(builder.CreateIsNotNull(
          builder.loadWord(light(), offsetof(abi::LightUnit, is_write_due), /*is_volatile=*/true)));
    }
    builder.report(abi::LightEvent::kWait, {builder.getInt64(lock ? 0 : point.slot),
                                            builder.getInt64(lock ? 0 : shape.symbol)});
  }

  void pollAround(const PollPoint& point, Instruction& call) const {
    pollBefore(point, call);
    mark(point, call);
    if (Instruction* next = placeAfterCall(call)) {
      poll(next, point.slot, isIndirect(point) ? cast<CallBase>(call).getCalledOperand() : nullptr);
    }
  }

  // The code generator may make a call of it after all.
  void prepareJump(const PollPoint& point, CallInst& call) const {
    call.setCannotMerge();
    pollBefore(point, call);
    mark(point, call);
  }

  void addJump(const PollPoint& point) const {
    auto& call = cast<CallInst>(*point.instruction);
    BasicBlock* jump = splitOffJump(call);
    prepareJump(point, cast<CallInst>(jump->front()));
    LightBuilder builder(&call, light());
    Value* is_in_window = builder.isInTailWindow();
    BasicBlock* test = call.getParent();
    BasicBlock* rest = test->splitBasicBlock(&call);
    test->back().eraseFromParent();
    builder.SetInsertPoint(test);
    builder.CreateCondBr(is_in_window, rest, jump, odds(call));
  }

  static MDNode* odds(const Instruction& instruction) {
    return MDBuilder(instruction.getContext()).createBranchWeights(kOddsOfCalleePolling, 1);
  }

  static bool canBeRepeated(const CallBase& call) {
    return !call.cannotDuplicate() && !call.isConvergent() &&
           !call.hasFnAttr(Attribute::ReturnsTwice);
  }

  void gate(const PollPoint& point, CallBase& call) {
    Constant* gate = globals_.gateOf(plan_, point.slot);
    LightBuilder builder(&call, light());
    if (copy_ == CodeCopy::kCounting && isIndirect(point)) {
      builder.report(abi::LightEvent::kSeeTarget, {gate, call.getCalledOperand()});
    }
    if (!is_inline_ || !canBeRepeated(call)) return pollAround(point, call);
    Value* callee_polls = builder.doesCalleePoll(gate);
    // This copies the call, under a test of its callee, for which ours is then put.
    BasicBlock* test = call.getParent();
    CallBase& bare = versionCallSite(call, call.getCalledOperand(), odds(call));
    cast<BranchInst>(test->back()).setCondition(callee_polls);
    mark(point, bare);
    is_inline_ = false;
    pollAround(point, call);
  }

  const LightGlobals& globals_;
  const FramePlan& plan_;
  const CodeCopy copy_;
  const LightBuilder::Reading* entry_;
  bool is_inline_ = false;
  bool is_near_entry_ = false;
};

}  // namespace

void emitPolls(const LightGlobals& globals, const FramePlan& plan, ArrayRef<PollPoint> points,
               CodeCopy copy, const LightBuilder::Reading* entry) {
  PollEmitter emitter(globals, plan, copy, entry);
  // Backwards, so that splitting a block moves few instructions.
  for (size_t i = points.size(); i-- > 0;) emitter.emit(points[i], i < kMostInlinePoints);
}

}  // namespace pathprof
