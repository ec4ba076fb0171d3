// Places the markers that count the chords of a function's spanning tree, and its exits.
#pragma once

#include "pass/ir/function_graph.h"
#include "pass/ir/unit.h"

namespace pathprof {

void addEdgeCounters(Unit& unit, FunctionGraph& graph);

}  // namespace pathprof
