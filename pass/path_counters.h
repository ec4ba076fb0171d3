// Places the markers that count a function's Ball-Larus paths.
#pragma once

#include "pass/function_graph.h"
#include "pass/unit.h"

namespace pathprof {

void addPathCounters(Unit& unit, FunctionGraph& graph);

}  // namespace pathprof
