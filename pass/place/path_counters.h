// Places the markers that count a function's Ball-Larus paths.
#pragma once

#include "pass/ir/function_graph.h"
#include "pass/ir/unit.h"
#include "pass/place/cut_points.h"

namespace pathprof {

void addPathCounters(Unit& unit, FunctionGraph& graph, const CountedCalls& calls);

}  // namespace pathprof
