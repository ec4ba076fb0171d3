// A function's control-flow graph and its paths, in terms of source lines.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

struct FlowEdge {
  enum class Kind : uint8_t { kJump, kCase, kDefault, kUnwind };

  uint32_t to = 0;
  Kind kind = Kind::kJump;
  std::vector<int64_t> cases;
  uint64_t count = 0;
  Certainty certainty = Certainty::kExact;
  SourceLine target;  // The first line that it leads to, past the branch's own where there is one.
  uint32_t target_column = 0;

  // "case 1, 2", "default", "throws", or empty for a jump. The compiler may have inverted a
  // condition, so a jump is told by its `target`, and is never called true or false.
  std::string label() const;
};

struct FlowBlock {
  uint64_t count = 0;
  Certainty certainty = Certainty::kExact;
  uint64_t instructions = 0;
  std::vector<SourceLine> lines;      // In order. Inlined code has its own lines, not its call's.
  std::vector<SourceLine> own_lines;  // The same, with inlined code at the line that calls it.
  SourceLine branch;                  // The line of its last instruction.
  uint32_t branch_column = 0;
  std::vector<FlowEdge> edges;  // None if it leaves the function.

  // Whether it chooses among several ways. A call that can throw does not.
  bool branches() const;
};

struct FlowGraph {
  std::vector<FlowBlock> blocks;  // Block 0 is the entry.
};

FlowGraph flowGraph(const Profile& profile, const Variant& variant);

struct Path {
  uint64_t number = 0;
  uint64_t count = 0;
  std::vector<PathStep> steps;  // Those whose block has several edges are its decisions.

  // Otherwise it begins at a loop's head, or where a very large function's paths were split.
  bool fromEntry() const { return steps.front().block == 0; }
  // Otherwise it ends on an edge into a block where paths begin.
  bool leavesFunction() const { return steps.back().edge == kNone; }
};

// `paths` are some of `variant.counts.paths`. The result is in the same order.
std::vector<Path> decodePaths(const Profile& profile, const Variant& variant,
                              std::span<const PathCount> paths);

// The lines that a path runs in its function's own source, with no line twice in a row.
std::vector<SourceLine> pathLines(const FlowGraph& graph, const Path& path);

// Code as the call tree sees it: a small inlined function is the line that calls it, and one with
// frames of its own keeps its lines.
struct Route {
  std::vector<SourceLine> lines;    // With no line twice in a row.
  std::vector<FunctionId> inlined;  // Those with frames of their own, each once.
};

Route routeOf(const Profile& profile, const Variant& variant, std::span<const PathStep> steps);
Route routeOf(const Profile& profile, const Variant& variant, uint32_t block);

// The blocks that a cut path ran. If its way is not known, only the last.
std::vector<PathStep> stepsOf(const Profile& profile, const Variant& variant, const CutPath& cut);

// Those blocks' code up to the call, which is on the last line.
Route routeOf(const Profile& profile, const Variant& variant, const CutPath& cut);

using FunctionFilter = std::function<bool(FunctionId)>;

// For each block, whether it has code of a function for which `keep` holds, inlined or not.
std::vector<bool> blocksOf(const Profile& profile, const Variant& variant,
                           const FunctionFilter& keep);

struct HotPath {
  FunctionId function = kNone;
  uint32_t variant = 0;
  uint32_t path = 0;  // An index into the variant's `counts.paths`.
  double share = 0;   // Of the instructions that the function's paths ran.

  // An estimate: `share` of the self time of the function and of what is inlined in its graph.
  // It is 0 without timers.
  uint64_t estimated_ns = 0;
};

// The `limit` paths with the most estimated time, or without timers the most instructions run,
// among those that run code of a function for which `keep` holds.
std::vector<HotPath> hottestPaths(const Profile& profile, size_t limit, Clock clock = Clock::kWall,
                                  const FunctionFilter& keep = nullptr);

}  // namespace pathprof
