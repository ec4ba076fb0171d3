// Counts the paths that exit, longjmp or an exception cut short, up to the calls where they
// stopped.
#pragma once

#include <cstdint>
#include <span>

#include "tools/model/calls_made.h"
#include "tools/model/graph_counts.h"

namespace pathprof {

struct CutEvidence {
  std::span<const uint64_t> counters;  // The unit's.
  uint64_t entries = 0;
  std::span<const CallMade> calls;
  bool interrupted = false;  // A thread may have been stopped between two calls.
};

// `counts` are as solveGraph gave them. They are left alone if the evidence adds nothing.
void countCutPaths(const proto::Graph& graph, const CutEvidence& evidence, GraphCounts& counts);

}  // namespace pathprof
