// A function's paths as its source would tell them. Those that read the same are one.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/paths/path_model.h"

namespace pathprof {

struct SourcePath {
  Waypoint from;
  Waypoint to;
  std::vector<Told> told;  // With the blocks of its example.

  uint64_t count = 0;
  Certainty certainty = Certainty::kExact;
  CountError error = {};
  double instructions = 0;  // That all of its runs ran.
  double own_ns = 0;
  double calls_ns = 0;
  double divided_ns = 0;  // The part of `calls_ns` that is a share, by count, of other paths' too.

  // The commonest of the graphs' paths that it stands for.
  uint32_t variant = 0;
  PathCount example = {};

  Count runs() const { return {count, certainty, error}; }
  double ns() const { return own_ns + calls_ns; }
};

struct FunctionPaths {
  // The commonest first. A path's name is its place here, from 1.
  std::vector<SourcePath> paths;

  // For each variant and each of its `counts.paths`: the path that stands for it, and its times.
  struct Member {
    uint32_t path = 0;
    double own_ns = 0;
    double calls_ns = 0;
  };
  std::vector<std::vector<Member>> members;
};

FunctionPaths pathsOf(PathModel& model, FunctionId id);

std::vector<PathStep> stepsOf(const Profile& profile, FunctionId id, const SourcePath& path);

// Its lines and inlined functions, but for those in system headers unless they are shown.
Route shownRoute(const PathModel& model, FunctionId id, Route route);

enum class PathOrder : uint8_t { kTotal, kOwn, kCount };

struct HotPath {
  FunctionId function = kNone;
  uint32_t index = 0;  // Among its function's.
  SourcePath path;
};

struct HotPaths {
  std::vector<HotPath> paths;
  bool are_all = true;
};

// The first `limit` of the paths that run code of a function for which `keep` holds. Without times,
// the instructions that they ran decide.
//
// Time that all the paths from one point spend alike in their calls says no more than the call tree
// does, and would put `main` first. So by kTotal, with no `keep`, a path competes without it.
HotPaths hottestPaths(PathModel& model, size_t limit, PathOrder order,
                      const FunctionFilter& keep = nullptr);

}  // namespace pathprof
