// Makes a graph's estimates fit for clang.
//
// clang is given the counts of some blocks, and works out the rest from the flow into each block
// being equal to the flow out. Estimates are not like that. If an inner loop seems to be entered
// 1,000,000 times and left 1,020,000 times, clang puts the difference wherever its spanning tree
// leads, and a rare branch can come out with 20,000. And a loop that was seen with no entry is, to
// clang, in code that never runs. So three things are added, each along the busiest edges, where it
// changes the shares least:
//
//   1. half a burst for the ways out of a block that were not seen, if the block was seldom seen;
//   2. one trip from the entry to any code that was seen, and has no way to it that was;
//   3. whatever then makes each block's flow balance.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/model/graph_counts.h"

namespace pathprof {

// Returns the count of each block. `weight` is as Sampling::doubt.
std::vector<uint64_t> mendFlow(const proto::Graph& graph, const GraphCounts& counts, double weight);

}  // namespace pathprof
