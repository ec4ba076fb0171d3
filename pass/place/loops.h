// Finds the loops of a function's graph, and says which loop of the source each one is.
#pragma once

#include <cstdint>
#include <vector>

#include <llvm/Analysis/LoopInfo.h>

#include "pass/ir/function_graph.h"

namespace pathprof {

// Blocks and edges are the graph's.
struct GraphLoop {
  uint32_t head = 0;
  std::vector<uint32_t> entrances = {};
  std::vector<uint32_t> exits = {};
  std::vector<uint32_t> failed_tests = {};  // As Edge.fails_loop_test.
  uint32_t anchor = 0;                      // As Block.pair_anchor.
};

// Returns those that PATHPROF_DETAIL applies to. It must come before any counter is placed.
std::vector<GraphLoop> describeLoops(Unit& unit, FunctionGraph& graph, const llvm::LoopInfo& loops);

}  // namespace pathprof
