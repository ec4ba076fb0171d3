#include "pass/promotion.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "pass/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr size_t kMaxRegisters = 4;

using MarkersByCounter = MapVector<uint64_t, SmallVector<CallInst*, 2>>;

// Returns nothing for a loop that has a call, which might end the program or write the profile.
MarkersByCounter fixedCounters(const Loop& loop) {
  MarkersByCounter counters;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      if (isRealCall(instruction)) return {};
      if (markerOf(instruction) != Marker::kCount) continue;
      auto& marker = cast<CallInst>(instruction);
      if (isa<ConstantInt>(marker.getArgOperand(0))) {
        counters[constantArgument(marker, 0)].push_back(&marker);
      }
    }
  }
  return counters;
}

AllocaInst* promote(const Loop& loop, uint64_t counter, ArrayRef<CallInst*> markers) {
  Function& function = *loop.getHeader()->getParent();
  IRBuilder<> builder(&function.getEntryBlock().front());
  Type* type = builder.getInt64Ty();
  AllocaInst* sum = builder.CreateAlloca(type, nullptr, "trips");
  builder.SetInsertPoint(&loop.getLoopPreheader()->back());
  builder.CreateStore(builder.getInt64(0), sum);
  for (CallInst* marker : markers) {
    builder.SetInsertPoint(marker);
    builder.CreateStore(builder.CreateAdd(builder.CreateLoad(type, sum), marker->getArgOperand(1)),
                        sum);
    marker->eraseFromParent();
  }
  SmallVector<BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock* exit : exits) {
    builder.SetInsertPoint(&*exit->getFirstInsertionPt());
    addMarker(builder, Marker::kCount, builder.getInt64(counter), builder.CreateLoad(type, sum));
  }
  return sum;
}

}  // namespace

bool promoteCounters(Function& function, FunctionAnalysisManager& analyses) {
  LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  if (loops.empty()) return false;
  DominatorTree& dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  std::vector<AllocaInst*> sums;
  bool changed = false;
  for (Loop* loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || loop->hasNoExitBlocks() || fixedCounters(*loop).empty()) continue;
    changed |= simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
    if (!loop->isInnermost() || !loop->isLoopSimplifyForm()) continue;
    const MarkersByCounter counters = fixedCounters(*loop);
    for (const auto& [counter, markers] : counters) {
      const bool every_trip = dominators.dominates(markers[0]->getParent(), loop->getLoopLatch());
      if (counters.size() <= kMaxRegisters || (every_trip && counter == counters.front().first)) {
        sums.push_back(promote(*loop, counter, markers));
      }
    }
  }
  PromoteMemToReg(sums, dominators);
  changed |= !sums.empty();
  if (changed) analyses.invalidate(function, PreservedAnalyses::none());
  return changed;
}

}  // namespace pathprof
