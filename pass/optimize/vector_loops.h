// Lets a loop be vectorised although what it counts depends on its data.
//
// The vectoriser takes no counter that is chosen at run time, and makes its vectors only as long as
// suits the widest sum in the loop. So each counter that might be chosen gets a marker of its own,
// which promotion then turns into a 32-bit sum:
//
//     count(c ? 4 : 5, 1);        count(4, c);  count(5, !c);
//
// No narrow sum can overflow: where the loop could make too many trips, a copy of it that keeps the
// old markers runs instead.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PassManager.h>

namespace pathprof {

inline constexpr unsigned kNarrowSumBits = 32;

// `markers` are all those of the loop, and the unit has `counters` counters. If it returns true,
// each marker has a fixed counter, and no narrow sum can overflow: a copy of the loop runs instead
// when there are too many trips. Otherwise the loop is as it was.
bool prepareForVectors(llvm::Loop& loop, llvm::ArrayRef<llvm::CallInst*> markers, uint64_t counters,
                       llvm::FunctionAnalysisManager& analyses);

}  // namespace pathprof
