// The call tree upside down: the root's children are functions with their self times as totals, and
// a node's children are its callers, each with the part of that time that was spent on its behalf.
#pragma once

#include <cstdint>
#include <functional>

#include "tools/model/profile.h"

namespace pathprof {

struct BottomUpOptions {
  // The whole result can be quadratic in size. So a caller is left out, and its time stays in its
  // callee's `self`, unless it has this much wall time or this many calls.
  uint64_t min_ns = 1;
  uint64_t min_calls = UINT64_MAX;

  // A caller has a node for each of its lines. A call into system headers then has no node between
  // the user's line and what it led to, but is that line's `through`.
  bool by_site = false;

  // If set, the time of other functions stays in the root's `self`.
  std::function<bool(FunctionId)> keep = nullptr;
};

// The root's total is the same as in `tree`.
CallTree bottomUp(const Profile& profile, const CallTree& tree, const BottomUpOptions& options);

}  // namespace pathprof
