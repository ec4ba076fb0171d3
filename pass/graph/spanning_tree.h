// Chooses the fewest and coldest edges to count, such that all the others follow (Knuth, 1973).
//
// What flows into a block flows out of it. So given the counts of the edges outside a spanning
// tree, its chords, those of the tree follow from the leaves inwards. With the hottest edges in the
// tree, the counters sit on the cold ones:
//
//     A -> B  99      tree
//     A -> C   1      tree
//     B -> D  99      tree
//     C -> D   1      counted, and with the count of D it gives the other three
//
// Every way out is counted: the blocks that leave the function, and the edges into blocks that
// restart. The entry and the blocks that restart or leak have no equation, so together they are the
// tree's root.
#pragma once

#include <cstdint>
#include <vector>

#include "pass/graph/flow_graph.h"

namespace pathprof {

// Returns the edges to count, in order.
std::vector<uint32_t> findChords(const FlowGraph& graph);

}  // namespace pathprof
