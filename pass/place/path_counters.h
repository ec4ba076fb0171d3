// Places the markers that count a function's Ball-Larus paths.
#pragma once

#include <vector>

#include "pass/ir/function_graph.h"
#include "pass/ir/unit.h"
#include "pass/place/cut_points.h"

namespace pathprof {

// A marker that counts paths. Its `operand` plus `to_number` is the path's number.
struct PathEnd {
  std::vector<uint32_t> last_blocks;
  llvm::CallInst* marker;
  llvm::Value* operand;
  uint64_t to_number;
};

std::vector<PathEnd> addPathCounters(Unit& unit, FunctionGraph& graph, const CountedCalls& calls);

}  // namespace pathprof
