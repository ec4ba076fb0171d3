// Places the markers that count the chords of a function's spanning tree, and its exits.
#pragma once

#include "pass/function_graph.h"
#include "pass/unit.h"

namespace pathprof {

void addEdgeCounters(Unit& unit, FunctionGraph& graph);

}  // namespace pathprof
