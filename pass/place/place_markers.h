// Decides what to count in each function of a unit, and places the markers.
#pragma once

#include <llvm/IR/PassManager.h>

#include "pass/ir/unit.h"

namespace pathprof {

// Counts each function's paths or edges, and its entries where those do not follow from the rest.
// It notes what clang's PGO intrinsics would count, and removes them.
void countGraphs(Unit& unit, llvm::FunctionAnalysisManager& analyses);

// For mode `time`, which has no graphs: counts entries only. A small function gets no marker, so it
// is counted only where it is not inlined, and its count is marked as partial.
void countEntries(Unit& unit);

// Gives a marker to those small functions that are still there, as the link may yet inline them.
void countRemainingEntries(Unit& unit);

}  // namespace pathprof
