#include "pass/light/poll_plan.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

#include "pass/ir/edges.h"
#include "pass/ir/markers.h"
#include "pass/target/library_calls.h"

namespace pathprof {

using namespace llvm;

namespace {

using Action = FramePlan::Action;
using Kind = PollPoint::Kind;
using Tail = PollPoint::Tail;

// The time of this many instructions may go to a neighbouring frame. A poll has more.
constexpr unsigned kSlack = 3;
constexpr unsigned kOverSlack = kSlack + 1;

// For this many instructions from its entry, a function has two registers to spare.
constexpr unsigned kNear = 32;

// A return that needs a poll on more of its edges than this has one for all.
constexpr size_t kMostPolledEdges = 3;

// A function with more bytes of variables keeps its tail calls as jumps.
constexpr uint64_t kLargestKeptFrame = 1024;

unsigned costOf(const Instruction& instruction) {
  if (markerOf(instruction) || isa<PHINode, CastInst, GetElementPtrInst, CmpInst, ExtractValueInst,
                                   InsertValueInst, ReturnInst, AllocaInst>(instruction)) {
    return 0;
  }
  if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction)) {
    const bool is_poll = intrinsic->getIntrinsicID() == Intrinsic::donothing;
    return is_poll || intrinsic->isAssumeLikeIntrinsic() ? 0 : kOverSlack;
  }
  if (isa<CallBase>(instruction) || instruction.isAtomic() || instruction.isIntDivRem() ||
      instruction.getOpcode() == Instruction::FDiv) {
    return kOverSlack;
  }
  return instruction.isTerminator() && instruction.getNumSuccessors() == 1 ? 0 : 1;
}

uint64_t bytesOfVariables(const Function& function) {
  uint64_t bytes = 0;
  for (const Instruction& instruction : function.getEntryBlock()) {
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) {
      const std::optional<TypeSize> size =
          variable->getAllocationSize(function.getParent()->getDataLayout());
      bytes += size ? size->getKnownMinValue() : 0;
    }
  }
  return bytes;
}

class PollPlanner {
 public:
  PollPlanner(Function& function, const FramePlans& plans, const TargetLibraryInfo& library)
      : function_(function),
        plans_(plans),
        plan_(plans.find(&function)->second),
        library_(library),
        is_frame_large_(bytesOfVariables(function) > kLargestKeptFrame) {
    for (const FramePlan::Event& event : plan_.events) events_[event.instruction] = &event;
  }

  std::vector<PollPoint> run() {
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_)) visit(*block);
    for (const auto& [from, to] : polled_edges_) {
      distance_ = stateAfter(from).distance;
      addPoll(placeOnEdge(*from, *to), 0, false);
    }
    for (const FramePlan::Event& event : plan_.events) {
      if (markerOf(*event.instruction)) event.instruction->eraseFromParent();
    }
    return std::move(points_);
  }

 private:
  // The most instructions that can have run since the last poll, and since the entry.
  struct State {
    unsigned debt, distance;
  };

  State stateAfter(const BasicBlock* block) const {
    const auto found = states_.find(block);
    return found != states_.end() ? found->second : State{kOverSlack, kNear};
  }

  void visit(BasicBlock& block) {
    // However short a function is, it is to have time of its own.
    unsigned debt = block.isEntryBlock() ? kSlack : 0;
    distance_ = 0;
    for (const BasicBlock* from : predecessors(&block)) {
      debt = std::max(debt, stateAfter(from).debt);
      distance_ = std::max(distance_, stateAfter(from).distance);
    }
    if (debt > 0 && pollOnEdgesInstead(block)) return;
    for (Instruction& instruction : block) {
      const FramePlan::Event* event = events_.lookup(&instruction);
      debt =
          event != nullptr ? pass(*event, debt) : std::min(debt + costOf(instruction), kOverSlack);
      const bool calls =
          isRealCall(instruction) || (event != nullptr && event->action == Action::kCall);
      distance_ = calls ? kNear : std::min(distance_ + costOf(instruction), kNear);
      if (event != nullptr && event->is_tail_call) break;
    }
    states_[&block] = {debt, distance_};
  }

  // Many ways to a return come straight from a call, and need no poll.
  bool pollOnEdgesInstead(BasicBlock& block) {
    if (!isa<ReturnInst>(block.back()) || !block.hasNPredecessorsOrMore(2) || block.isEHPad() ||
        function_.hasOptNone()) {
      return false;
    }
    unsigned cost = 0;
    for (Instruction& instruction : drop_end(block)) {
      cost += events_.contains(&instruction) ? kOverSlack : costOf(instruction);
    }
    const SetVector<BasicBlock*> ways(pred_begin(&block), pred_end(&block));
    SmallVector<BasicBlock*> polled;
    copy_if(ways, std::back_inserter(polled),
            [&](const BasicBlock* from) { return stateAfter(from).debt + cost > kSlack; });
    if (polled.size() == ways.size() || polled.size() > kMostPolledEdges ||
        !all_of(polled, [&](const BasicBlock* from) { return carriesCode(*from, block); })) {
      return false;
    }
    for (BasicBlock* from : polled) polled_edges_.emplace_back(from, &block);
    return true;
  }

  // Returns the debt afterwards.
  unsigned pass(const FramePlan::Event& event, unsigned debt) {
    if (isa<LandingPadInst>(event.instruction)) {
      return addPoll(event.instruction->getNextNode(), event.slot, /*is_dead_end=*/true), 0;
    }
    if (event.action == Action::kCall) return addCall(event, debt), 0;
    if (debt <= kSlack) return debt;
    addPoll(event.instruction,
            event.action == Action::kEnter ? plan_.shapes[event.slot].parent : event.slot,
            event.repetition == Repetition::kDeadEnd);
    return 0;
  }

  void addPoll(Instruction* before, uint32_t slot, bool is_dead_end) {
    Instruction* place =
        IRBuilder<>(before).CreateIntrinsic(Intrinsic::donothing, ArrayRef<Type*>(), {});
    points_.push_back(
        {Kind::kPoll, place, slot, false, is_dead_end, Tail::kNone, distance_ < kNear});
  }

  // A function that is left out has no polls, and its time is its caller's.
  Kind kindOfCallInUnit(const CallBase& call) const {
    const auto* callee = dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
    const bool is_left_out =
        callee != nullptr && !callee->isDeclaration() && !plans_.contains(callee);
    return is_left_out ? Kind::kLibraryCall : Kind::kOwnCall;
  }

  void addCall(const FramePlan::Event& event, unsigned debt) {
    const auto* call = dyn_cast<CallBase>(event.instruction);
    const abi::SlotKind slot_kind = plan_.shapes[event.slot].kind;
    const bool is_library =
        !isRealCall(*event.instruction) || callsStandardLibrary(*call, library_);
    const Kind kind = slot_kind == abi::SlotKind::kCall ? kindOfCallInUnit(*call)
                      : slot_kind == abi::SlotKind::kExternal && is_library ? Kind::kLibraryCall
                                                                            : Kind::kGatedCall;
    points_.push_back({kind, event.instruction, event.slot, debt > kSlack,
                       event.repetition == Repetition::kDeadEnd,
                       event.is_tail_call ? tailOf(cast<CallInst>(*call)) : Tail::kNone});
  }

  Tail tailOf(const CallInst& call) const {
    if (call.isMustTailCall()) return Tail::kJump;
    const Function* callee = call.getCalledFunction();
    const auto plan = plans_.find(callee);
    const auto is_tail_call = [](const FramePlan::Event& event) { return event.is_tail_call; };
    LibFunc known;
    const bool ends_chain =
        plan != plans_.end()
            ? !callee->isInterposable() && none_of(plan->second.events, is_tail_call)
            : callee != nullptr && library_.getLibFunc(*callee, known);
    if (ends_chain || function_.doesNotRecurse()) return Tail::kCall;
    return is_frame_large_ ? Tail::kJump : Tail::kCallInWindow;
  }

  Function& function_;
  const FramePlans& plans_;
  const FramePlan& plan_;
  const TargetLibraryInfo& library_;
  const bool is_frame_large_;
  DenseMap<const Instruction*, const FramePlan::Event*> events_;
  DenseMap<const BasicBlock*, State> states_;
  unsigned distance_ = 0;  // At the instruction that is being visited.
  std::vector<std::pair<BasicBlock*, BasicBlock*>> polled_edges_;
  std::vector<PollPoint> points_;
};

}  // namespace

std::vector<PollPoint> planPolls(Function& function, const FramePlans& plans,
                                 const TargetLibraryInfo& library) {
  return PollPlanner(function, plans, library).run();
}

}  // namespace pathprof
