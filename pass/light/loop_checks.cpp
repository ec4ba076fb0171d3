#include "pass/light/loop_checks.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "pass/ir/inlining.h"
#include "pass/ir/markers.h"
#include "pass/target/light_builder.h"

namespace pathprof {

using namespace llvm;

namespace {

// Each target of each computed goto costs a comparison in the copy that counts.
constexpr uint64_t kMostGotoTargets = 4096;
constexpr uint64_t kGotoTargetsPerNs = 4;

constexpr uint32_t kOddsOfFastTrip = 4096;

// A label or a directive may define something, which can be done only once.
bool mayDefineSomething(StringRef code) {
  while (!code.empty()) {
    const auto [text, operand] = code.split("${");
    if (text.find_first_of(":.=") != StringRef::npos) return true;
    code = operand.split('}').second;
  }
  return false;
}

bool preventsCopy(const Instruction& instruction) {
  if (instruction.getType()->isTokenTy() || isa<CallBrInst>(instruction)) return true;
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) {
    return !variable->isStaticAlloca() && any_of(variable->users(), [](const User* user) {
      return cast<Instruction>(user)->isLifetimeStartOrEnd();
    });
  }
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr) return false;
  if (const auto* code = dyn_cast<InlineAsm>(call->getCalledOperand())) {
    return call->cannotDuplicate() || mayDefineSomething(code->getAsmString());
  }
  return call->cannotDuplicate() || call->isConvergent() ||
         call->hasFnAttr(Attribute::ReturnsTwice);
}

bool hasMarker(const BasicBlock* block) {
  return any_of(*block, [](const Instruction& each) { return markerOf(each).has_value(); });
}

bool endsInGoto(const BasicBlock* block) { return isa<IndirectBrInst>(block->back()); }

// Both copies can then run it, and it can run twice. Nothing in it becomes a library call.
bool onlyFindsAddress(const BasicBlock& block) {
  return !block.isEHPad() && !block.isEntryBlock() && none_of(block, [](const Instruction& each) {
    const bool is_plain =
        each.getType()->isVoidTy() || each.getType()->isPointerTy() ||
        (each.getType()->isIntegerTy() && each.getType()->getIntegerBitWidth() <= 64);
    return !is_plain || each.mayHaveSideEffects() ||
           isa<CallBase, AllocaInst, FCmpInst, FPToSIInst, FPToUIInst>(each);
  });
}

BasicBlock* copyOfBlock(BasicBlock* block, const ValueToValueMapTy& copies) {
  Value* copy = copies.lookup(block);
  return copy != nullptr ? cast<BasicBlock>(copy) : block;
}

MDNode* oddsOfFastTrip(LLVMContext& context) {
  return MDBuilder(context).createBranchWeights(kOddsOfFastTrip, 1);
}

}  // namespace

bool canBeCopied(const Function& function) {
  uint64_t targets = 0;
  for (const BasicBlock& block : function) targets += endsInGoto(&block) ? succ_size(&block) : 0;
  return !function.hasOptNone() && targets <= kMostGotoTargets &&
         none_of(instructions(function), preventsCopy);
}

LoopChecks::LoopChecks(const LightGlobals& globals, const FramePlan& plan, Function& function,
                       bool copies)
    : globals_(globals), function_(function), has_copy_(copies) {
  const auto frame_of = [&](const BasicBlock& block) {
    return plan.frameAround(locationOf(block.back()));
  };
  for (BasicBlock& block : make_early_inc_range(function)) {
    if (!copies || !endsInGoto(&block)) continue;
    BasicBlock* jump = onlyFindsAddress(block) ? &block : block.splitBasicBlock(&block.back());
    checks_.push_back({.head = jump, .frame = frame_of(*jump), .is_goto = true});
  }
  CycleInfo cycles;
  cycles.compute(function);
  const auto is_checked = [](const Cycle* loop) { return any_of(loop->blocks(), hasMarker); };
  for (const Cycle* outermost : cycles.toplevel_cycles()) {
    for (const Cycle* loop : depth_first(outermost)) {
      BasicBlock* head = loop->getHeader();
      if (head->isEHPad() || (copies && endsInGoto(head)) || !is_checked(loop)) continue;
      Check check = {.head = head, .frame = 0, .is_outermost = loop == outermost};
      for (BasicBlock* from : SetVector<BasicBlock*>(pred_begin(head), pred_end(head))) {
        (loop->contains(from) ? check.latches : check.entries).push_back(from);
      }
      check.frame = frame_of(*check.latches.front());
      check.is_innermost = copies && loop->isReducible() && none_of(loop->children(), is_checked) &&
                           none_of(loop->blocks(), endsInGoto) &&
                           none_of(check.entries, endsInGoto);
      checks_.push_back(std::move(check));
    }
  }
}

// The loop goes back to its own head while the trips last, and then to the new one.
void LoopChecks::addOuterHead(Check& check) const {
  BasicBlock* inner = check.head;
  BasicBlock* again = SplitBlockPredecessors(inner, check.latches, ".again");
  SetVector<BasicBlock*> entries(pred_begin(inner), pred_end(inner));
  entries.remove(again);
  BasicBlock* before = SplitBlockPredecessors(inner, entries.getArrayRef(), ".before");
  BasicBlock* outer = before->splitBasicBlock(&before->back(), "check");
  LightBuilder builder(&outer->back(), globals_.light());
  for (PHINode& phi : inner->phis()) {
    PHINode* shared = builder.CreatePHI(phi.getType(), 4);
    shared->addIncoming(phi.getIncomingValueForBlock(outer), before);
    shared->addIncoming(phi.getIncomingValueForBlock(again), again);
    phi.setIncomingValueForBlock(outer, shared);
  }
  Instruction& jump = again->back();
  builder.SetInsertPoint(&jump);
  builder.CreateCondBr(builder.takeTrip(burst_), inner, outer,
                       oddsOfFastTrip(builder.getContext()));
  jump.eraseFromParent();
  check.head = outer;
  check.again = again;
}

void LoopChecks::copyBlocks(BasicBlock& start, ValueToValueMapTy& copies) {
  SmallPtrSet<const BasicBlock*, 16> shared;
  for (const Check& check : checks_) shared.insert(check.head);
  SmallVector<BasicBlock*> originals, made;
  for (BasicBlock& block : make_range(start.getIterator(), function_.end())) {
    if (!shared.contains(&block)) originals.push_back(&block);
    if (BlockAddress* address = BlockAddress::lookup(&block)) copies[address] = address;
  }
  for (BasicBlock* block : originals) {
    for (Instruction& instruction : *block) {
      if (!instruction.use_empty()) copied_.push_back(&instruction);
    }
    copies[block] = made.emplace_back(CloneBasicBlock(block, copies, ".counting", &function_));
  }
  remapInstructionsInBlocks(made, copies);
  for (const Check& check : checks_) {
    for (PHINode& phi : check.head->phis()) {
      for (unsigned i = 0, ways = phi.getNumIncomingValues(); i < ways; i++) {
        if (Value* from = copies.lookup(phi.getIncomingBlock(i))) {
          Value* copy = copies.lookup(phi.getIncomingValue(i));
          phi.addIncoming(copy != nullptr ? copy : phi.getIncomingValue(i), cast<BasicBlock>(from));
        }
      }
    }
  }
}

// Returns the way on from a check at which `burst` is not positive.
BasicBlock* LoopChecks::addChoice(const Check& check, BasicBlock* fast, BasicBlock* counting,
                                  uint64_t extra_trip_ns) const {
  LLVMContext& context = function_.getContext();
  BasicBlock* test = BasicBlock::Create(context, "goes_on", &function_);
  BasicBlock* ask = BasicBlock::Create(context, "ask", &function_);
  LightBuilder builder(&check.head->back(), globals_.light());
  builder.SetInsertPoint(test);
  Value* trips =
      builder.CreateAnd(builder.CreateLoad(builder.getInt64Ty(), burst_), abi::kTripsMask);
  builder.CreateCondBr(builder.CreateIsNotNull(trips), counting, ask,
                       MDBuilder(context).createBranchWeights(1, 1));
  builder.SetInsertPoint(ask);
  Value* burst =
      builder.report(abi::LightEvent::kLoop, {builder.getInt64(extra_trip_ns)}, check.frame);
  builder.CreateStore(burst, burst_);
  builder.CreateCondBr(builder.CreateIsNotNeg(burst), fast, counting,
                       MDBuilder(context).createBranchWeights(1, 1));
  return test;
}

// The head ends in a jump to a block of its own, so no phi has to learn of the new ways.
void LoopChecks::checkAtHead(const Check& check, ValueToValueMapTy& copies) const {
  Instruction& jump = check.head->back();
  BasicBlock* fast = jump.getSuccessor(0);
  BasicBlock* choice = addChoice(check, fast, copyOfBlock(fast, copies), 0);
  LightBuilder builder(&jump, globals_.light());
  Value* is_fast = check.again != nullptr
                       ? builder.CreateICmpSGT(builder.CreateLoad(builder.getInt64Ty(), burst_),
                                               builder.getInt64(0))
                       : builder.takeTrip(burst_);
  builder.CreateCondBr(is_fast, fast, choice, oddsOfFastTrip(builder.getContext()));
  jump.eraseFromParent();
  if (check.again != nullptr) {
    cast<BranchInst>(copyOfBlock(check.again, copies)->back()).setCondition(builder.getFalse());
  }
  if (has_copy_ && check.is_outermost) renewTrips(check, copies);
}

// The fast copy then needs no register for its trips outside its loops. The other must do the same,
// or its bursts would end where the fast copy has no check, and what follows would go uncounted.
void LoopChecks::renewTrips(const Check& check, const ValueToValueMapTy& copies) const {
  for (BasicBlock* from : predecessors(check.head)) {
    const bool is_entry = check.again != nullptr || is_contained(check.entries, from);
    if (!is_entry || from->getSingleSuccessor() == nullptr || copies.count(from) == 0) continue;
    IRBuilder<> builder(&from->back());
    builder.CreateStore(builder.getInt64(abi::kTrips), burst_);
    builder.SetInsertPoint(&copyOfBlock(from, copies)->back());
    Value* rest = builder.CreateAnd(builder.CreateLoad(builder.getInt64Ty(), burst_),
                                    builder.getInt64(~abi::kTripsMask));
    builder.CreateStore(builder.CreateOr(rest, abi::kTrips), burst_);
  }
}

// A branch before the goto would keep the code generator from copying it into each of its ways.
void LoopChecks::checkAtGoto(const Check& check, ValueToValueMapTy& copies) const {
  auto& jump = cast<IndirectBrInst>(check.head->back());
  const SetVector<BasicBlock*> targets(succ_begin(&jump), succ_end(&jump));
  LLVMContext& context = function_.getContext();
  BasicBlock* search = BasicBlock::Create(context, "search", &function_);
  BasicBlock* retry = BasicBlock::Create(context, "retry", &function_);
  BasicBlock* choice = addChoice(check, retry, search, targets.size() / kGotoTargetsPerNs);
  for (PHINode& phi : check.head->phis()) phi.addIncoming(&phi, retry);
  LightBuilder builder(&jump, globals_.light());
  Value* address = jump.getAddress();
  jump.setAddress(
      builder.CreateSelect(builder.takeTrip(burst_), address, BlockAddress::get(choice)));
  SmallVector<uint32_t> odds(jump.getNumDestinations(), kOddsOfFastTrip);
  odds.push_back(1);
  jump.addDestination(choice);
  jump.setMetadata(LLVMContext::MD_prof, MDBuilder(context).createBranchWeights(odds));
  builder.SetInsertPoint(retry);
  builder.CreateBr(check.head);

  for (BasicBlock* target : targets) {
    BasicBlock* copy = copyOfBlock(target, copies);
    // A block with no instructions has the address of the next.
    const bool is_empty = isa<UnreachableInst>(*target->getFirstNonPHIOrDbg());
    for (PHINode& phi : copy->phis()) {
      phi.addIncoming(phi.getIncomingValueForBlock(check.head), search);
      if (copy == target) continue;
      phi.removeIncomingValueIf([&](unsigned i) { return phi.getIncomingBlock(i) == check.head; });
    }
    builder.SetInsertPoint(std::exchange(search, BasicBlock::Create(context, "", &function_)));
    builder.CreateCondBr(
        is_empty ? builder.getFalse() : builder.CreateICmpEQ(address, BlockAddress::get(target)),
        copy, search);
  }
  builder.SetInsertPoint(search);
  builder.CreateUnreachable();
}

void LoopChecks::add(AllocaInst& burst, BasicBlock& start, ValueToValueMapTy& copies) {
  burst_ = &burst;
  for (Check& check : checks_) {
    if (check.is_innermost) addOuterHead(check);
  }
  for (const Check& check : checks_) {
    if (!check.is_goto) check.head->splitBasicBlock(check.head->getFirstNonPHIIt());
  }
  if (has_copy_) copyBlocks(start, copies);
  for (const Check& check : checks_)
    check.is_goto ? checkAtGoto(check, copies) : checkAtHead(check, copies);
}

// A definition that still dominates a use is still the latest on every way to it.
void LoopChecks::joinValues(const ValueToValueMapTy& copies) const {
  if (checks_.empty()) return;
  const DominatorTree dominators(function_);
  for (Instruction* original : copied_) {
    auto* copy = cast<Instruction>(copies.lookup(original));
    SmallVector<Use*> uses;
    for (Instruction* value : {original, copy}) {
      for (Use& use : value->uses()) {
        if (!dominators.dominates(value, use)) uses.push_back(&use);
      }
    }
    if (uses.empty()) continue;
    SSAUpdater updater;
    updater.Initialize(original->getType(), original->getName());
    for (Instruction* value : {original, copy})
      updater.AddAvailableValue(value->getParent(), value);
    for (Use* use : uses) updater.RewriteUse(*use);
  }
}

}  // namespace pathprof
