#include "pass/ir/function_graph.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "pass/ir/edges.h"
#include "pass/ir/inlining.h"
#include "pass/ir/llvm_versions.h"
#include "pass/ir/markers.h"
#include "pass/ir/suspensions.h"
#include "pass/ir/tail_calls.h"

namespace pathprof {

using namespace llvm;

namespace {

bool isIntrinsic(const Value& value, Intrinsic::ID id) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&value);
  return intrinsic != nullptr && intrinsic->getIntrinsicID() == id;
}

bool returnsTwice(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr &&
         (call->canReturnTwice() || isIntrinsic(*call, Intrinsic::eh_sjlj_setjmp));
}

// A coroutine can be resumed from its coro.save on. Where the suspension follows in the same block,
// one split serves both; a save with none needs its own.
bool isLoneSave(const Instruction& instruction) {
  return isIntrinsic(instruction, Intrinsic::coro_save) &&
         none_of(instruction.users(), [&](const User* user) {
           return cast<Instruction>(user)->getParent() == instruction.getParent();
         });
}

// Phis, markers and hints have locations but do nothing that their line asks for. If they were
// listed, a path would seem to visit that line.
bool isFromSource(const Instruction& instruction) {
  if (isa<PHINode, AllocaInst>(instruction) || isPgoSite(instruction) || markerOf(instruction))
    return false;
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return intrinsic == nullptr || !intrinsic->isAssumeLikeIntrinsic();
}

// What is no line of its block if it lies at a brace: a jump, a return, or the clean-up after an
// exception.
bool mayBeImplied(const Instruction& instruction, bool unwinds) {
  if (isa<ReturnInst>(instruction)) return true;
  if (const auto* jump = dyn_cast<BranchInst>(&instruction); jump && jump->isUnconditional()) {
    return true;
  }
  const auto* call = dyn_cast<CallBase>(&instruction);
  return unwinds && (call == nullptr || call->getCalledOperand()->getName() != "__cxa_begin_catch");
}

SmallPtrSet<BasicBlock*, 16> reachedWithoutThrowing(Function& function) {
  df_iterator_default_set<BasicBlock*> avoided;
  for (BasicBlock& block : function) {
    if (block.isEHPad()) avoided.insert(&block);
  }
  const auto blocks = depth_first_ext(&function, avoided);
  return {blocks.begin(), blocks.end()};
}

}  // namespace

FunctionGraph::FunctionGraph(Unit& unit, Function& function, FunctionAnalysisManager& analyses)
    : unit_(unit), description_(*unit.function(*unit.indexOf(function)).mutable_graph()) {
  splitAtRestarts(function);
  const SmallPtrSet<BasicBlock*, 8> epilogue = separateEpilogue(function);
  analyses.invalidate(function, PreservedAnalyses::none());

  df_iterator_default_set<BasicBlock*> reachable;
  reachable.insert(epilogue.begin(), epilogue.end());
  for ([[maybe_unused]] BasicBlock* visited : depth_first_ext(&function, reachable)) {
  }
  for (BasicBlock& each : function) {
    if (!reachable.contains(&each) || epilogue.contains(&each)) continue;
    indices_[&each] = blocks_.size();
    blocks_.push_back(&each);
    flow_.blocks.emplace_back().restarts = restarts_.contains(&each);
    description_.add_blocks()->set_restarts(restarts_.contains(&each));
  }

  const SmallPtrSet<BasicBlock*, 16> normal = reachedWithoutThrowing(function);
  const auto& frequencies = analyses.getResult<BlockFrequencyAnalysis>(function);
  const auto& odds = analyses.getResult<BranchProbabilityAnalysis>(function);
  for (uint32_t index = 0; index < blocks_.size(); index++) {
    addEdges(index, frequencies.getBlockFreq(blocks_[index]).getFrequency(), odds);
    describeLines(index, /*unwinds=*/!normal.contains(blocks_[index]));
    if (unit.settings().hasFrames()) describeCallSites(index);
  }
}

// Control can reappear after setjmp or a coroutine's suspension, and a path number cannot be kept
// across either. After setjmp it would be stale. After a coroutine's save it would be in the
// coroutine's frame, which another thread may destroy. So a new block begins there, and paths
// restart at it.
void FunctionGraph::splitAtRestarts(Function& function) {
  std::vector<Instruction*> points;
  for (Instruction& each : instructions(function)) {
    if (returnsTwice(each) || isLoneSave(each) || isIntrinsic(each, Intrinsic::coro_suspend)) {
      points.push_back(&each);
    }
  }
  for (Instruction* point : points) {
    Instruction* count_before =
        isIntrinsic(*point, Intrinsic::coro_suspend) ? lastPlaceBefore(*point) : point;
    restarts_[point->getParent()->splitBasicBlock(point->getNextNode())] = count_before;
  }
}

void FunctionGraph::addEdges(uint32_t from, uint64_t frequency, const BranchProbabilityInfo& odds) {
  BasicBlock& source = *blocks_[from];
  Instruction& branch = source.back();
  auto* choice = dyn_cast<SwitchInst>(&branch);
  if (isa<ResumeInst>(branch)) described(from).set_exit(proto::Block::UNWINDS);
  if (isa<UnreachableInst>(branch)) described(from).set_exit(proto::Block::STOPS);
  SmallDenseMap<BasicBlock*, uint32_t> edges;
  const std::vector<Outcomes> outcomes = unit_.decisions().outcomesOf(branch);
  for (unsigned i = 0; i < branch.getNumSuccessors(); i++) {
    BasicBlock& target = *branch.getSuccessor(i);
    if (!indices_.contains(&target)) continue;
    const auto [place, added] = edges.try_emplace(&target, flow_.edges.size());
    if (added) {
      flow_.addEdge({from, indices_.lookup(&target), 0, carriesCode(source, target)});
      proto::Edge& edge = *described_edges_.emplace_back(described(from).add_edges());
      edge.set_to(indices_.lookup(&target));
      if (target.isEHPad()) edge.set_kind(proto::Edge::UNWIND);
      if (choice != nullptr) edge.set_kind(i == 0 ? proto::Edge::DEFAULT : proto::Edge::CASE);
      outcomes_.push_back(outcomes.empty() ? Outcomes() : outcomes[i]);
      unit_.decisions().describe(unit_, outcomes_.back(), edge);
    }
    flow_.edges[place->second].weight += odds.getEdgeProbability(&source, i).scale(frequency);
    if (choice == nullptr || i == 0) continue;
    const APInt& value = (choice->case_begin() + (i - 1))->getCaseValue()->getValue();
    describedEdge(place->second).add_cases(value.sextOrTrunc(64).getSExtValue());
  }
}

void FunctionGraph::describeLines(uint32_t block, bool unwinds) {
  proto::Block& lines = described(block);
  const DILocation* previous = nullptr;
  for (const Instruction& instruction : *blocks_[block]) {
    const Instruction* before = instruction.getPrevNode();
    if (isa_and_nonnull<CallBase>(before)) positions_[before] = lines.locations_size();
    // An inlined call may leave no code on its own line, so its entry marker stands for that line.
    const bool enters = markerOf(instruction) == Marker::kEnter;
    const DILocation* at = enters ? copyOf(instruction) : locationOf(instruction);
    if (at == nullptr || at->getLine() == 0 || !(enters || isFromSource(instruction))) continue;
    if (previous != nullptr && at->getLine() == previous->getLine() &&
        at->getFile() == previous->getFile() && at->getInlinedAt() == previous->getInlinedAt()) {
      lines.mutable_weights()->rbegin()[0]++;
      continue;
    }
    if (mayBeImplied(instruction, unwinds) && unit_.sources().isAtBrace(*at)) continue;
    // An inlined copy has no return, so that line would miss the calls that ran there.
    if (isa<ReturnInst>(instruction) && unit_.wasPreinlined(*instruction.getFunction())) continue;
    lines.add_locations(unit_.location(at));
    lines.add_weights(1);
    previous = at;
  }
  const Instruction* branch = &blocks_[block]->back();
  if (isa<CallBase>(branch)) positions_[branch] = lines.locations_size();
  const DILocation* at = locationOf(*branch);
  if (at == nullptr || at->getLine() == 0 ||
      (mayBeImplied(*branch, unwinds) && unit_.sources().isAtBrace(*at))) {
    at = previous;
  }
  if (at != nullptr) lines.set_branch(unit_.location(at));
}

void FunctionGraph::describeCallSites(uint32_t block) {
  for (const Instruction& instruction : *blocks_[block]) {
    if (!isRealCall(instruction) || !isFromSource(instruction)) continue;
    const auto* callee = dyn_cast<GlobalValue>(cast<CallBase>(instruction).getCalledOperand());
    described(block).add_sites(unit_.location(locationOf(instruction)));
    described(block).add_callees(
        callee != nullptr ? unit_.callee(GlobalValue::dropLLVMManglingEscape(callee->getName()))
                          : 0);
  }
}

std::optional<uint32_t> FunctionGraph::indexOf(const BasicBlock& block) const {
  const auto found = indices_.find(&block);
  return found != indices_.end() ? std::optional(found->second) : std::nullopt;
}

Instruction* FunctionGraph::placeAtExit(uint32_t block) const {
  BasicBlock& exit = *blocks_[block];
  // Once split, a resumed coroutine returns at coro.end, and would never reach a count after it.
  for (Instruction& each : exit) {
    if (isIntrinsic(each, Intrinsic::coro_end)) return &each;
  }
  for (Instruction& each : reverse(exit)) {
    auto* call = dyn_cast<CallInst>(&each);
    if (call == nullptr) continue;
    if (call->doesNotReturn()) return call;
    if (!isRealCall(*call)) continue;
    const bool jumps = unit_.countsCutPaths() ? call->isMustTailCall() : isInTailPosition(*call);
    return isa<UnreachableInst>(exit.back()) || jumps ? call : &exit.back();
  }
  return &exit.back();
}

Instruction* FunctionGraph::placeOn(uint32_t edge) {
  BasicBlock& to = *blocks_[flow_.edges[edge].to];
  if (Instruction* before = restarts_.lookup(&to)) return before;
  Instruction*& place = places_on_edges_[edge];
  if (place == nullptr) place = placeOnEdge(*blocks_[flow_.edges[edge].from], to);
  return place;
}

}  // namespace pathprof
