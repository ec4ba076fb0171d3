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
  CountError error = {};

  Count taken() const { return {count, certainty, error}; }

  // "case 1, 2", "default", "throws", or empty for a jump.
  std::string label() const;
};

struct FlowBlock {
  uint64_t count = 0;
  Certainty certainty = Certainty::kExact;
  CountError error = {};
  uint64_t instructions = 0;
  std::vector<SourceLine> lines;      // In order. Inlined code has its own lines, not its call's.
  std::vector<SourceLine> own_lines;  // The same, with inlined code at the line that calls it.
  SourceLine branch;                  // The line of its last instruction.
  uint32_t branch_column = 0;
  std::vector<FlowEdge> edges;  // None if it leaves the function.

  Count entered() const { return {count, certainty, error}; }
  Count left() const;  // By its edges.

  // Whether it chooses among several ways. A call that can throw does not.
  bool branches() const;
};

struct FlowGraph {
  std::vector<FlowBlock> blocks;  // Block 0 is the entry.
};

FlowGraph flowGraph(const Profile& profile, const Variant& variant);

// The lines that a path runs in its function's own source, with no line twice in a row.
std::vector<SourceLine> pathLines(const Profile& profile, const Variant& variant,
                                  std::span<const PathStep> steps);

// The first location that has a line, in the block or in those that it is bound to lead to; or 0.
uint32_t firstLocationFrom(const Profile& profile, const Variant& variant, uint32_t block);

// The innermost location on that one's chain of inlining that is in no system header, or else the
// outermost.
uint32_t outsideSystemHeaders(const Profile& profile, const Unit& unit, uint32_t location);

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

}  // namespace pathprof
