// Places the markers that count a function's edges.
//
// A counter on every edge would be slow. Only the function's exits and the chords of its spanning
// tree get one, and the reader solves for the rest. graph/spanning_tree.h works an example.
#pragma once

#include "pass/ir/function_graph.h"
#include "pass/ir/unit.h"
#include "pass/place/cut_points.h"

namespace pathprof {

void addEdgeCounters(Unit& unit, FunctionGraph& graph, const CountedCalls& calls);

}  // namespace pathprof
