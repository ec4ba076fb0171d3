// Who calls whom, from the call tree. Each arc's time is measured in its own contexts, and is not
// shared out by call counts.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

struct Arc {
  FunctionId caller = kNone;  // kNone for a call from outside profiled code.
  FunctionId callee = kNone;
  SourceLine site;  // Unknown if the arc stands for several lines.
  Count calls;
  Time self;  // The callee's, in these calls.

  // Of the calls that were not inside another call of the callee. So the arcs into a function add
  // up to its total, and a recursive arc has none.
  Time total;
  bool recursive = false;  // Some of these calls were inside another call of the callee.
};

struct CallGraph {
  std::vector<Arc> arcs;  // Greatest total first.

  // For each function, indices into `arcs`, in that order.
  std::vector<std::vector<uint32_t>> callers;
  std::vector<std::vector<uint32_t>> callees;
};

enum class ArcsBy : uint8_t { kFunction, kSite };

CallGraph callGraph(const Profile& profile, ArcsBy by = ArcsBy::kFunction);

}  // namespace pathprof
