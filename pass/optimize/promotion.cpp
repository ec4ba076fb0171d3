#include "pass/optimize/promotion.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "pass/ir/inlining.h"
#include "pass/ir/markers.h"
#include "pass/ir/plain_counts.h"
#include "pass/optimize/vector_loops.h"
#include "runtime/abi/light.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr size_t kMaxRegisters = 4;

constexpr StringLiteral kMayAddMuch = "pathprof-may-add-much";

using Markers = SmallVector<CallInst*, 2>;

// Returns none for a loop that has a call, which might end the program or write the profile.
Markers markersOf(const Loop& loop) {
  Markers markers;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      if (isRealCall(instruction)) return {};
      if (markerOf(instruction)) markers.push_back(cast<CallInst>(&instruction));
    }
  }
  return markers;
}

MapVector<uint64_t, Markers> fixedCounters(const Loop& loop) {
  MapVector<uint64_t, Markers> counters;
  for (CallInst* marker : markersOf(loop)) {
    if (markerOf(*marker) == Marker::kCount && isa<ConstantInt>(marker->getArgOperand(0))) {
      counters[constantArgument(*marker, 0)].push_back(marker);
    }
  }
  return counters;
}

// A frame that begins inside an innermost loop has no loop of its own, and would keep this one from
// being vectorised. With timers, the function's own entry is left for its frame to count.
void dropFramesWithin(Unit& unit, const Loop& loop) {
  const Markers markers = markersOf(loop);
  SmallPtrSet<InlinedCopy, 4> begun;
  for (CallInst* marker : markers) {
    if (markerOf(*marker) == Marker::kEnter) begun.insert(copyOf(*marker));
  }
  if (unit.settings().hasTimers()) begun.erase(nullptr);
  for (CallInst* marker : markers) {
    const bool is_frame =
        markerOf(*marker) == Marker::kEnter || markerOf(*marker) == Marker::kLeave;
    if (is_frame && begun.contains(copyOf(*marker))) countPlainly(unit, *marker);
  }
}

class Promoter {
 public:
  Promoter(const Unit& unit, Function& function, FunctionAnalysisManager& analyses)
      : is_light_(unit.settings().isLight()), function_(function), analyses_(analyses) {}

  // Calls `visit` with each innermost loop that has markers and no calls.
  template <typename Visit>
  bool run(Visit visit) {
    LoopInfo& loops = analyses_.getResult<LoopAnalysis>(function_);
    bool changed = false;
    for (Loop* loop : loops.getLoopsInPreorder()) {
      if (!loop->isInnermost() || loop->hasNoExitBlocks() || markersOf(*loop).empty()) continue;
      changed = true;
      simplifyLoop(loop, &dominators(), &loops,
                   analyses_.getCachedResult<ScalarEvolutionAnalysis>(function_), nullptr, nullptr,
                   false);
      if (loop->isInnermost() && loop->isLoopSimplifyForm()) visit(*loop);
    }
    if (!changed) return false;
    PromoteMemToReg(sums_, dominators());
    analyses_.invalidate(function_, PreservedAnalyses::none());
    return true;
  }

  bool followsFromTrips(const Loop& loop, ArrayRef<CallInst*> markers) {
    return all_of(markers, [&](const CallInst* marker) {
      return isa<ConstantInt>(marker->getArgOperand(1)) &&
             dominators().dominates(marker->getParent(), loop.getLoopLatch());
    });
  }

  // Whether mode `light` would have to keep the loop's sums in its fast copy too.
  bool needsExactSums(const Loop& loop) {
    if (!is_light_) return false;
    const unsigned trips =
        analyses_.getResult<ScalarEvolutionAnalysis>(function_).getSmallConstantMaxTripCount(&loop);
    return trips == 0 || trips >= abi::kLargeAmount;
  }

  void promote(const Loop& loop, uint64_t counter, ArrayRef<CallInst*> markers, unsigned bits) {
    const bool is_exact = needsExactSums(loop) || any_of(make_pointee_range(markers), mayAddMuch);
    IRBuilder<> builder(&function_.getEntryBlock().front());
    Type* type = builder.getIntNTy(bits);
    AllocaInst* sum = sums_.emplace_back(builder.CreateAlloca(type, nullptr, "trips"));
    builder.SetInsertPoint(&loop.getLoopPreheader()->back());
    builder.CreateStore(builder.getIntN(bits, 0), sum);
    for (CallInst* marker : markers) {
      builder.SetInsertPoint(marker);
      Value* amount = marker->getArgOperand(1);
      if (auto* widened = dyn_cast<ZExtInst>(amount)) amount = widened->getOperand(0);
      amount = builder.CreateZExtOrTrunc(amount, type);
      builder.CreateStore(builder.CreateAdd(builder.CreateLoad(type, sum), amount), sum);
      marker->eraseFromParent();
    }
    SmallVector<BasicBlock*> exits;
    loop.getUniqueExitBlocks(exits);
    for (BasicBlock* exit : exits) {
      builder.SetInsertPoint(&*exit->getFirstInsertionPt());
      CallInst* marker =
          addMarker(builder, Marker::kCount, builder.getInt64(counter),
                    builder.CreateZExt(builder.CreateLoad(type, sum), builder.getInt64Ty()));
      if (is_exact) marker->addFnAttr(Attribute::get(builder.getContext(), kMayAddMuch));
    }
  }

 private:
  DominatorTree& dominators() { return analyses_.getResult<DominatorTreeAnalysis>(function_); }

  const bool is_light_;
  Function& function_;
  FunctionAnalysisManager& analyses_;
  std::vector<AllocaInst*> sums_;
};

}  // namespace

bool mayAddMuch(const CallInst& marker) { return marker.hasFnAttr(kMayAddMuch); }

bool promoteTripCounters(Unit& unit, Function& function, FunctionAnalysisManager& analyses) {
  Promoter promoter(unit, function, analyses);
  return promoter.run([&](Loop& loop) {
    for (const auto& [counter, markers] : fixedCounters(loop)) {
      if (promoter.followsFromTrips(loop, markers)) promoter.promote(loop, counter, markers, 64);
    }
  });
}

bool promoteCounters(Unit& unit, Function& function, FunctionAnalysisManager& analyses) {
  Promoter promoter(unit, function, analyses);
  return promoter.run([&](Loop& loop) {
    dropFramesWithin(unit, loop);
    for (const auto& [counter, markers] : fixedCounters(loop)) {
      if (promoter.followsFromTrips(loop, markers)) promoter.promote(loop, counter, markers, 64);
    }
    const bool narrow =
        prepareForVectors(loop, markersOf(loop), unit.description().counters(), analyses);
    const auto counters = fixedCounters(loop);
    // Those would cost more than a check in each trip.
    if (!narrow && (counters.size() > kMaxRegisters || promoter.needsExactSums(loop))) return;
    for (const auto& [counter, markers] : counters) {
      const bool is_narrow = narrow && !promoter.followsFromTrips(loop, markers);
      promoter.promote(loop, counter, markers, is_narrow ? kNarrowSumBits : 64);
    }
  });
}

}  // namespace pathprof
