// Turns a thread's recorded contexts into the call tree that its source would suggest.
#pragma once

#include <cstdint>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "tools/model/context_times.h"
#include "tools/model/profile.h"

namespace pathprof {

// Calls that only their callers counted, by callee.
using CallsFromSites = absl::flat_hash_map<FunctionId, Count>;

// Gives `thread` its tree, and adds to `calls_from_sites`. The recorded thread must have contexts.
// Returns the node that each one became, or became a part of.
std::vector<NodeId> addTree(const Profile& profile, const RecordedThread& recorded,
                            ContextTimes times, ThreadProfile& thread,
                            CallsFromSites& calls_from_sites);

}  // namespace pathprof
