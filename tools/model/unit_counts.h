// The calls and graph counts of each function of each unit, before copies are merged.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/model/graph_counts.h"

namespace pathprof {

struct Recording;

struct CopyCounts {
  Count calls = kUnknownCount;
  uint64_t entries = 0;  // The calls that ran its own graph.
  GraphCounts graph;     // Empty if it has none.
};

// By module, then by the index of the function in its description. It takes in what the call trees
// know: their calls, and that their call sites ran.
std::vector<std::vector<CopyCounts>> countUnits(const Recording& recording);

}  // namespace pathprof
