// Settles what each recorded context is, how long it took, and how much of that was its probes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tools/model/function_index.h"
#include "tools/model/time_split.h"
#include "tools/sum/recording.h"

namespace pathprof {

// Each vector has an entry for each of a thread's contexts.
struct ContextTimes {
  std::vector<FunctionId> functions;  // kNone for one that is no function.
  std::vector<ContextTime> times;
  std::vector<double> probes_ns;
  std::vector<bool> is_light;  // A unit of mode LIGHT made it, so it has samples and no calls.

  // As Longest::unseen_ns, for a context with calls that were not clocked.
  uint64_t unseen_call_ns = 0;
};

// Returns an entry for each of `threads`.
std::vector<ContextTimes> timeContexts(const Profile& profile, FunctionIndex& index,
                                       std::span<const RecordedThread* const> threads);

}  // namespace pathprof
