#include "pass/optimize/vector_loops.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "pass/ir/llvm_versions.h"
#include "pass/ir/markers.h"
#include "pass/optimize/possible_values.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr size_t kMaxCandidates = 4;  // Of one marker's counter.
constexpr size_t kMaxSums = 6;
constexpr uint64_t kMaxAmount = 255;

// Marks the copy of a loop, which link-time optimisation would otherwise copy again.
constexpr const char* kLongRuns = "pathprof.long_runs";

using Counters = std::vector<uint64_t>;

// Replaces a marker by one for each counter that it might choose.
void splitByCounter(CallInst& marker, const Counters& candidates) {
  if (isa<Constant>(marker.getArgOperand(0))) return;
  IRBuilder<> builder(&marker);
  for (const uint64_t candidate : candidates) {
    Value* counter = builder.getInt64(candidate);
    Value* is_chosen = builder.CreateICmpEQ(marker.getArgOperand(0), counter);
    addMarker(builder, Marker::kCount, counter,
              builder.CreateZExt(is_chosen, builder.getInt64Ty()));
  }
  marker.eraseFromParent();
}

// Makes a copy of the loop, which runs instead if `back_edges` is `limit` or more.
void divertLongRuns(Loop& loop, Value* back_edges, uint64_t limit, LoopInfo& loops,
                    DominatorTree& dominators) {
  formLCSSA(loop, dominators, &loops, nullptr);
  BasicBlock* test = loop.getLoopPreheader();
  BasicBlock* exit = loop.getExitBlock();
  BasicBlock* start = SplitBlock(test, test->back().getIterator(), &dominators, &loops);
  ValueToValueMapTy copies;
  SmallVector<BasicBlock*> blocks;
  Loop* copy =
      cloneLoopWithPreheader(exit, test, &loop, copies, ".long", &loops, &dominators, blocks);
  remapInstructionsInBlocks(blocks, copies);
  // The copy keeps its markers and cannot be vectorised, so a pragma that asks for that would cause
  // a warning.
  copy->setLoopID(nullptr);
  addStringMetadataToLoop(copy, kLongRuns, 1);
  for (PHINode& phi : exit->phis()) {
    Value* result = phi.getIncomingValue(0);
    phi.addIncoming(copies.count(result) != 0 ? static_cast<Value*>(copies[result]) : result,
                    copy->getLoopLatch());
  }
  Instruction* jump = &test->back();
  IRBuilder<> builder(jump);
  builder.CreateCondBr(
      builder.CreateICmpULT(back_edges, ConstantInt::get(back_edges->getType(), limit)), start,
      blocks.front(), likelyWeights(test->getContext()));
  jump->eraseFromParent();
  dominators.changeImmediateDominator(exit, test);
  formDedicatedExitBlocks(&loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/true);
}

// Whether the loop now takes its back edge fewer than `limit` times.
bool limitTrips(Loop& loop, uint64_t limit, FunctionAnalysisManager& analyses) {
  Function& function = *loop.getHeader()->getParent();
  ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  const SCEV* back_edges = evolution.getBackedgeTakenCount(&loop);
  if (isa<SCEVCouldNotCompute>(back_edges)) return false;
  if (evolution.getUnsignedRangeMax(back_edges).ult(limit)) return true;

  auto expander = makeExpander<SCEVExpander>(evolution, "trips");
  Instruction* before = &loop.getLoopPreheader()->back();
  if (function.hasOptSize() || !loop.isSafeToClone() ||
      !expander.isSafeToExpandAt(back_edges, before)) {
    return false;
  }
  divertLongRuns(loop, expander.expandCodeFor(back_edges, nullptr, before), limit,
                 analyses.getResult<LoopAnalysis>(function),
                 analyses.getResult<DominatorTreeAnalysis>(function));
  evolution.forgetAllLoops();
  return true;
}

}  // namespace

bool prepareForVectors(Loop& loop, ArrayRef<CallInst*> markers, uint64_t counters,
                       FunctionAnalysisManager& analyses) {
  if (markers.empty() || loop.getExitingBlock() != loop.getLoopLatch() ||
      !isa<BranchInst>(loop.getLoopLatch()->back()) || getBooleanLoopAttribute(&loop, kLongRuns)) {
    return false;
  }
  std::vector<Counters> candidates(markers.size());
  SmallDenseMap<uint64_t, uint64_t> most_per_trip;
  uint64_t most = 1;
  for (const auto [marker, own] : zip(markers, candidates)) {
    if (markerOf(*marker) != Marker::kCount) return false;
    own = possibleValuesOf(marker->getArgOperand(0), kMaxCandidates);
    if (own.empty() || own.back() >= counters) return false;
    const APInt amount =
        computeKnownBits(marker->getArgOperand(1), marker->getModule()->getDataLayout())
            .getMaxValue();
    const bool adds_one = isa<Constant>(marker->getArgOperand(1)) && amount.isOne();
    if (amount.ugt(kMaxAmount) || (!isa<Constant>(marker->getArgOperand(0)) && !adds_one)) {
      return false;
    }
    for (const uint64_t counter : own) {
      most = std::max(most, most_per_trip[counter] += amount.getZExtValue());
    }
  }
  if (most_per_trip.size() > kMaxSums ||
      !limitTrips(loop, maxUIntN(kNarrowSumBits) / most, analyses)) {
    return false;
  }
  for (const auto [marker, own] : zip(markers, candidates)) splitByCounter(*marker, own);
  return true;
}

}  // namespace pathprof
