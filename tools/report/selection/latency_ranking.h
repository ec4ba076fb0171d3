// The latencies that the user chose to see.
#pragma once

#include <vector>

#include "tools/latency/latencies.h"
#include "tools/report/selection/view_options.h"

namespace pathprof {

// By their sum of time or, with that key, by their calls.
std::vector<FunctionLatency> rankLatencies(const Profile& profile, const ViewOptions& options);

}  // namespace pathprof
