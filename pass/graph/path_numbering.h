// Gives each acyclic path of a graph its own number (Ball and Larus, 1996).
//
// Some blocks are starts: the entry, and the target of every back edge. A path begins at a start,
// and ends on an edge into a start or at a block with no edges. Each edge is worth the number of
// paths that go on from the edges before it, so the values along a path add up to a number that no
// other path has:
//
//     A -> B  0      A has 2 paths, from 0:   A B (D)   0
//     A -> C  1                               A C (D)   1
//     B -> D  0      D has 2 paths, from 2:   D (D)     2
//     C -> D  0                               D E       3
//     D -> D  0
//     D -> E  1
//
// In the textbook a path runs on into a loop. Here it ends there, so a loop without branches has
// one path, whose counter can live in a register.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "pass/graph/flow_graph.h"

namespace pathprof {

struct PathNumbering {
  uint64_t paths = 0;  // The numbers are 0 to paths - 1.

  // For each block. Starts with fewer paths get lower numbers, so an array can count the paths of
  // small loops even in a function that has too many in all.
  std::vector<std::optional<uint64_t>> starts;
  std::vector<uint64_t> paths_from;

  std::vector<uint64_t> values;  // For each edge.

  // The blocks, each before those that its edges lead to, other than starts.
  std::vector<uint32_t> order;
};

// Where there would be more than `max_paths`, more blocks become starts. The limit must be at least
// the square of the number of blocks and edges.
PathNumbering numberPaths(const FlowGraph& graph, uint64_t max_paths = uint64_t{1} << 63);

}  // namespace pathprof
