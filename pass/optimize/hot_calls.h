// Inlines the busiest of the calls that clang's inliner has left.
//
// That inliner weighs a function's size against the price of a plain call. A call costs more here:
// the callee must find its thread's counters or its node, and its increments cannot be joined with
// the caller's. So a larger function is worth inlining. This runs afterwards, and leaves each of
// clang's own decisions as it was.
//
// The profile must not show it. So whatever is inlined here keeps its count and its frame.
#pragma once

#include <llvm/IR/PassManager.h>

#include "pass/ir/unit.h"

namespace pathprof {

// Returns whether any was inlined. Functions that are left with no use are the caller's to remove.
bool inlineHotCalls(Unit& unit, llvm::FunctionAnalysisManager& analyses);

}  // namespace pathprof
