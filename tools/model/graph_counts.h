// Block and edge counts of one function's graph, from the counts of its paths or from its edge
// counters. It needs only the graph, so it serves the PGO export as well as the reports.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tools/model/figures.h"

namespace pathprof {

namespace proto {
class Block;
class Graph;
}  // namespace proto

struct PathCount {
  uint64_t number = 0;
  uint64_t count = 0;
  uint64_t instructions = 0;  // Of one trip along the path. Set by solveGraph.
  CountError error = {};
};

// Paths that stopped at one call, which never came back.
struct CutPath {
  uint32_t block = 0;
  uint32_t position = 0;           // As Call.position.
  std::optional<uint64_t> number;  // Of their way to the block, if that is known.
  Count count;
};

struct GraphCounts {
  // For a graph with cut paths, whose counts are not all known alike.
  struct Detail {
    std::vector<Certainty> blocks;
    std::vector<Certainty> edges;
    std::vector<std::vector<Count>> locations;  // By block. They fall at each call that cuts.
  };

  // For a graph whose counts are estimates.
  struct Errors {
    std::vector<CountError> blocks;
    std::vector<CountError> edges;
  };

  Count ofBlock(uint32_t block) const {
    return {blocks[block], detail ? detail->blocks[block] : certainty,
            errors ? errors->blocks[block] : CountError()};
  }
  Count ofEdge(uint32_t edge) const {
    return {edges[edge], detail ? detail->edges[edge] : certainty,
            errors ? errors->edges[edge] : CountError()};
  }
  // A finished path's count is exact, whatever was cut, unless it is an estimate.
  Count ofPath(const PathCount& path) const {
    return {path.count, errors ? Certainty::kEstimate : Certainty::kExact, path.error};
  }
  // `position` is an index into the block's locations.
  Count at(uint32_t block, uint32_t position) const {
    return detail ? detail->locations[block][position] : ofBlock(block);
  }

  std::vector<uint64_t> blocks;  // How often each was entered.
  std::vector<uint64_t> edges;   // Block 0's edges in order, then block 1's, and so on.
  std::vector<PathCount> paths;  // Those that ran, most often first. Empty in mode EDGES.
  uint64_t unfinished = 0;       // Paths, or in mode EDGES calls, that began and never ended.
  std::vector<CutPath> cuts;     // Those of them whose call is known, most often first.
  Certainty certainty = Certainty::kExact;  // Of the least certain count.
  std::optional<Detail> detail;
  std::optional<Errors> errors;

  // The entries of the graph's `trips_table` and `pairs_table`, by key. One may be there twice.
  std::vector<PathCount> trips;
  std::vector<PathCount> pairs;
};

// `counters` are the unit's plain counters, where any past the end are 0. `keyed_paths` are the
// entries of the graph's table, by path number (the key less 1). `entries` is how often the graph
// is known to have been entered, or 0. Blocks that must have run are never given the count 0.
GraphCounts solveGraph(const proto::Graph& graph, std::span<const uint64_t> counters,
                       std::span<const PathCount> keyed_paths, uint64_t entries);

// For each block, how many of `counts.paths` ran it.
std::vector<uint64_t> blocksOfFinishedPaths(const proto::Graph& graph, const GraphCounts& counts);

// Adds the counts of another copy of the graph. The paths and cuts are then still to be ranked.
void addCounts(const proto::Graph& graph, GraphCounts& sum, const GraphCounts& more);

// Records that `blocks` are known to have run: gives each, and each of its dominators, a count of
// at least 1. It changes nothing where the counts are exact.
void markAsRun(const proto::Graph& graph, std::span<const uint32_t> blocks, GraphCounts& counts);

// Sums the entries of each path, and puts the paths in the order of GraphCounts::paths.
void rankPaths(std::vector<PathCount>& paths);
void rankCuts(std::vector<CutPath>& cuts);

// At least 1.
uint64_t instructionsIn(const proto::Block& block);

// One block of a path, and the edge by which the path left it.
struct PathStep {
  uint32_t block = 0;
  uint32_t edge = kNone;  // An index into the block's edges; kNone where it left the function.
};

// Turns path numbers back into paths.
class PathDecoder {
 public:
  explicit PathDecoder(const proto::Graph& graph);

  // Replaces `steps`. `number` must be below the graph's `paths`.
  void decode(uint64_t number, std::vector<PathStep>& steps) const;

  // The same for a path that stopped in the block `last`, whose step then has no edge.
  void decodeUpTo(uint64_t number, uint32_t last, std::vector<PathStep>& steps) const;

 private:
  struct Start {
    uint64_t value;
    uint32_t block;
  };

  const proto::Graph& graph_;
  std::vector<Start> starts_;  // By ascending value.
};

}  // namespace pathprof
