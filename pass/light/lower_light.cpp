#include "pass/light/lower_light.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "pass/ir/markers.h"
#include "pass/light/loop_checks.h"
#include "pass/light/polls.h"
#include "pass/lower/counters.h"
#include "pass/optimize/promotion.h"

namespace pathprof {

using namespace llvm;

namespace {

using abi::LightEvent;

constexpr uint32_t kOddsOfFastEntry = 1U << 20;

Value* addsMuch(IRBuilderBase& builder, const CallInst& marker) {
  return builder.CreateICmpSGE(marker.getArgOperand(1), builder.getInt64(abi::kLargeAmount));
}

bool canPassArgumentsOn(const Function& function) {
  const auto is_in_memory = [](const Argument& argument) {
    return argument.hasPassPointeeByValueCopyAttr() || argument.hasSwiftErrorAttr();
  };
  const CallingConv::ID convention = function.getCallingConv();
  return (convention == CallingConv::C || convention == CallingConv::Fast) &&
         !function.isVarArg() && !function.hasFnAttribute("thunk") && !function.hasPrologueData() &&
         none_of(function.args(), is_in_memory) &&
         none_of(function, [](const BasicBlock& block) { return block.hasAddressTaken(); });
}

class LightFunction {
 public:
  LightFunction(const LightGlobals& globals, Function& function, const FramePlan& plan,
                ArrayRef<PollPoint> points, FunctionAnalysisManager& analyses)
      : globals_(globals), function_(function), plan_(plan), points_(points), analyses_(analyses) {
    for (Instruction& instruction : instructions(function)) {
      if (markerOf(instruction)) markers_.push_back(cast<CallInst>(&instruction));
    }
  }

  void run() {
    // The marks are rules in its unwind table, and would be wrong in another function's.
    function_.setUWTableKind(UWTableKind::Async);
    function_.removeFnAttr(Attribute::AlwaysInline);
    function_.addFnAttr(Attribute::NoInline);
    function_.removeFnAttr(Attribute::Memory);
    const bool copies = !markers_.empty() && canBeCopied(function_);
    LoopChecks checks(globals_, plan_, function_, copies);
    if (copies && checks.empty() && canPassArgumentsOn(function_)) {
      lowerApart();
    } else {
      lowerInOne(checks, copies);
    }
    cleanUp(function_);
  }

 private:
  Value* light() const { return globals_.light(); }

  void markBody(LightBuilder& builder) const {
    builder.markBody({.unit = globals_.usual().id(), .body = plan_.body});
  }

  Value* enter(LightBuilder& builder) const {
    const UnitGlobals& usual = globals_.usual();
    return builder.report(
        LightEvent::kEnter,
        {usual.selfAddress(function_), builder.getInt64(usual.nameHash(function_))}, 0);
  }

  // Puts the entry's check in place of the jump from its first block to `fast`.
  LightBuilder::Reading checkEntry(BasicBlock& fast, BasicBlock& slow) const {
    Instruction& jump = function_.getEntryBlock().back();
    LightBuilder builder(&jump, light());
    MDNode* odds = MDBuilder(builder.getContext()).createBranchWeights(1, kOddsOfFastEntry);
    BasicBlock* second = BasicBlock::Create(builder.getContext(), "", &function_, &fast);
    markBody(builder);
    const LightBuilder::Reading reading = builder.readTick();
    builder.CreateCondBr(reading.has_ticked, &slow, second, odds);
    builder.SetInsertPoint(second);
    builder.CreateCondBr(builder.countDown(reading), &slow, &fast, odds);
    jump.eraseFromParent();
    return reading;
  }

  // Returns a stand-in for its terminator.
  Instruction* addSlowEntry() const {
    BasicBlock* slow = BasicBlock::Create(function_.getContext(), "slow", &function_);
    return IRBuilder<>(slow).CreateUnreachable();
  }

  BasicBlock& splitEntry() const {
    return *function_.getEntryBlock().splitBasicBlock(afterAllocas(function_), "fast");
  }

  void count(CallInst& marker, Value* burst_or_variable, bool is_single) const {
    LightBuilder builder(&marker, light());
    Value* burst = isa<AllocaInst>(burst_or_variable)
                       ? builder.CreateLoad(builder.getInt64Ty(), burst_or_variable)
                       : burst_or_variable;
    Value* first = marker.getArgOperand(0);
    Value* second = marker.getArgOperand(1);
    const Marker kind = *markerOf(marker);
    if (kind == Marker::kSize) {
      first = builder.CreateAdd(classOfSize(builder, globals_.usual(), second), first);
      second = builder.getInt64(1);
    }
    // If the call has become direct, its target may be inlined and never say who it is.
    if (auto* target = dyn_cast<Function>(second->stripPointerCastsAndAliases())) {
      if (const uint64_t hash = globals_.usual().nameHash(*target)) {
        builder.report(LightEvent::kName, {second, builder.getInt64(hash)});
      }
    }
    const bool is_keyed = kind == Marker::kPath || kind == Marker::kTarget;
    const LightEvent event = is_keyed ? LightEvent::kCountKey : LightEvent::kCount;
    if (is_single) {
      if (mayAddMuch(marker)) {
        burst = builder.CreateSelect(addsMuch(builder, marker), builder.getInt64(-1), burst);
      }
      builder.reportInBurst(event, {first, second, burst});
    } else {
      builder.report(event, {first, second, burst});
    }
    marker.eraseFromParent();
  }

  void countLargeAmount(CallInst& marker) const {
    LightBuilder builder(&marker, light());
    builder.beginRarely(addsMuch(builder, marker));
    builder.report(LightEvent::kCount, {marker.getArgOperand(0), marker.getArgOperand(1)});
  }

  void lowerFastCopy(const LightBuilder::Reading& entry) const {
    for (CallInst* marker : markers_) {
      if (mayAddMuch(*marker)) countLargeAmount(*marker);
      marker->eraseFromParent();
    }
    emitPolls(globals_, plan_, points_, CodeCopy::kFast, &entry);
  }

  void lowerCountingCopy(const ValueToValueMapTy& copies, Value* burst) const {
    for (CallInst* marker : markers_) {
      count(*cast<CallInst>(copies.lookup(marker)), burst, /*is_single=*/false);
    }
    std::vector<PollPoint> points(points_.begin(), points_.end());
    for (PollPoint& point : points) {
      point.instruction = cast<Instruction>(copies.lookup(point.instruction));
    }
    emitPolls(globals_, plan_, points, CodeCopy::kCounting);
  }

  Function& addCountingFunction() const {
    ValueToValueMapTy copies;
    Function& counting = *CloneFunction(&function_, copies);
    counting.setName(function_.getName() + ".counting");
    counting.setLinkage(GlobalValue::InternalLinkage);
    counting.setVisibility(GlobalValue::DefaultVisibility);
    counting.setComdat(function_.getComdat());
    counting.setSectionPrefix("unlikely");
    for (const char* hook : {"instrument-function-entry-inlined", "patchable-function-entry"}) {
      counting.removeFnAttr(hook);
    }
    LightBuilder builder(afterAllocas(counting), light());
    markBody(builder);
    lowerCountingCopy(copies, enter(builder));
    cleanUp(counting);
    return counting;
  }

  void lowerApart() const {
    Function& counting = addCountingFunction();
    BasicBlock& fast = splitEntry();
    Instruction* end = addSlowEntry();
    LightBuilder builder(end, light());
    CallInst* jump =
        builder.CreateCall(&counting, SmallVector<Value*>(make_pointer_range(function_.args())));
    jump->setAttributes(function_.getAttributes().removeFnAttributes(builder.getContext()));
    jump->setCallingConv(function_.getCallingConv());
    jump->setTailCallKind(CallInst::TCK_MustTail);
    builder.CreateRet(jump->getType()->isVoidTy() ? nullptr : jump);
    end->eraseFromParent();
    lowerFastCopy(checkEntry(fast, *jump->getParent()));
  }

  void lowerInOne(LoopChecks& checks, bool has_copy) const {
    BasicBlock& fast = splitEntry();
    IRBuilder<> first(&function_.getEntryBlock().back());
    AllocaInst* burst = first.CreateAlloca(first.getInt64Ty(), nullptr, "burst");
    first.CreateStore(first.getInt64(abi::kTrips), burst);
    ValueToValueMapTy copies;
    checks.add(*burst, fast, copies);

    Instruction* end = addSlowEntry();
    BasicBlock& slow = *end->getParent();
    LightBuilder builder(end, light());
    Value* answer = enter(builder);
    builder.CreateStore(answer, burst);
    builder.CreateCondBr(builder.CreateIsNotNeg(answer), &fast,
                         has_copy ? cast<BasicBlock>(copies[&fast]) : &fast);
    end->eraseFromParent();
    const LightBuilder::Reading reading = checkEntry(fast, slow);
    if (has_copy) {
      checks.joinValues(copies);
      lowerCountingCopy(copies, burst);
      lowerFastCopy(reading);
    } else {
      for (CallInst* marker : markers_) count(*marker, burst, /*is_single=*/true);
      emitPolls(globals_, plan_, points_, CodeCopy::kFast);
    }
    if (function_.hasOptNone()) return;
    DominatorTree dominators(function_);
    PromoteMemToReg({burst}, dominators);
  }

  // Removes what only the markers needed.
  void cleanUp(Function& function) const {
    analyses_.invalidate(function, PreservedAnalyses::none());
    if (function.hasOptNone()) return;
    FunctionPassManager passes;
    passes.addPass(ADCEPass());
    passes.addPass(SimplifyCFGPass(
        SimplifyCFGOptions().convertSwitchToLookupTable(true).needCanonicalLoops(false)));
    passes.run(function, analyses_);
  }

  const LightGlobals& globals_;
  Function& function_;
  const FramePlan& plan_;
  ArrayRef<PollPoint> points_;
  FunctionAnalysisManager& analyses_;
  std::vector<CallInst*> markers_;
};

}  // namespace

void lowerLight(Unit& unit, const UnitGlobals& globals, const FramePlans& plans,
                FunctionAnalysisManager& analyses) {
  PollPlans polls;
  for (Function& function : unit.module()) {
    if (!plans.contains(&function)) continue;
    polls[&function] =
        planPolls(function, plans, analyses.getResult<TargetLibraryAnalysis>(function));
  }
  const LightGlobals light(unit, globals, plans, polls);
  for (const auto& [function, points] : polls) {
    LightFunction(light, *function, plans.find(function)->second, points, analyses).run();
  }
}

}  // namespace pathprof
