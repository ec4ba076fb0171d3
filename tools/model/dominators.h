// Which blocks of a graph must have run before another could.
#pragma once

#include <cstdint>
#include <vector>

namespace pathprof {

namespace proto {
class Graph;
}

// Each block's immediate dominator: kNone for block 0, and for a block that it cannot reach.
std::vector<uint32_t> immediateDominators(const proto::Graph& graph);

}  // namespace pathprof
