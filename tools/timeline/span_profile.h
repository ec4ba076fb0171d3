// --from and --to: a profile whose times are those of a span of the trace.
#pragma once

#include <absl/status/status.h>

#include "tools/model/profile.h"
#include "tools/timeline/time_span.h"

namespace pathprof {

// Replaces the threads' trees, and so comes before any other shaping. Counters do not say when they
// counted, so the profile loses its paths and edges, and calls are those that the trace saw
// running. The probes' cost, which rests on counts, stays in the times. Without a span it does
// nothing.
absl::Status limitToSpan(Profile& profile, const SpanRequest& request);

}  // namespace pathprof
