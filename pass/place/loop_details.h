// What PATHPROF_DETAIL adds. Both come after the graph's own counters.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "pass/place/loops.h"
#include "pass/place/path_counters.h"

namespace pathprof {

// Counts each run of a loop by its number of trips.
void addTripCounters(Unit& unit, FunctionGraph& graph, llvm::ArrayRef<GraphLoop> loops);

// Counts each trip by its path and that of the trip before.
void addPairCounters(Unit& unit, FunctionGraph& graph, llvm::ArrayRef<GraphLoop> loops,
                     llvm::ArrayRef<PathEnd> ends);

}  // namespace pathprof
