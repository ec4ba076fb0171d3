// Finds what can be known of a flow when only some of it was counted.
//
// Each arc carries an amount within its range, and what enters a node leaves it. Many flows may
// fit, and an arc's amount is known only if they all agree on it:
//
//     in -> A   3           3
//     A -> B    any         at least 0: it can be 0 to 3
//     A -> C    any         at least 0
//     B -> C    any         at least 0
//     C -> in   any         3, whichever way they went
//
// Any two flows that fit differ by cycles. So one is found first, and then each arc is lowered by
// sending its amount round cycles, until none is left that has room.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tools/model/figures.h"

namespace pathprof {

struct Range {
  uint64_t least = 0;
  uint64_t most = UINT64_MAX;
};

struct FlowArc {
  uint32_t from = 0;
  uint32_t to = 0;
  Range range;
};

// For each arc, the least that it can carry, which is exact if it can carry nothing else. Returns
// nothing if no flow fits. The search takes about `most_steps` at most: it then gives up in the
// same way, or leaves the remaining arcs with the bounds that they came with.
std::optional<std::vector<Count>> leastFlows(uint32_t nodes, std::span<const FlowArc> arcs,
                                             uint64_t most_steps = uint64_t{1} << 26);

}  // namespace pathprof
