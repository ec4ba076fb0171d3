// The two edits of a thread's tree that every transformation is made of.
#pragma once

#include <cstdint>
#include <vector>

#include <absl/functional/function_ref.h>

#include "tools/model/profile.h"

namespace pathprof {

enum class Stacks : uint8_t { kThrough, kAvoiding };

// Keeps the time of the stacks that have, or lack, a function for which `matches` holds. A frame
// that only leads to kept time stays, with no self time.
void keepStacks(ThreadProfile& thread, const std::vector<bool>& matches, Stacks which);

// Is given a copy of a frame, which it may change, and the frame that its caller became. Returns
// whether it is to become a part of that one.
using JoinRule = absl::FunctionRef<bool(Node& frame, const Node& caller)>;

// A joined frame's self time goes to its caller, and its callees take its place and its site.
// Returns the time that was moved.
Time joinToCallers(ThreadProfile& thread, JoinRule rule);

}  // namespace pathprof
