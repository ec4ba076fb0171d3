// Divides one thread's time within a span among its stacks.
//
// A measured call's time is its own, less that of the measured calls within it. But short callees
// ran in that time too, and only samples saw them. So the own time of all calls of one stack is a
// pool, which is divided by its samples in the span:
//
//     serve has 40 ms of its own. 4 samples fell in it and 6 in parse, so parse gets 24 ms.
//
// The whole profile also goes by how often short frames were called. A trace does not say when
// those calls were made, so here a function has time only if the trace saw it within the span, and
// a pool with no sample stays with its owner. page/timeline/span_tree.js divides time in the same
// way.
#pragma once

#include <cstdint>

#include <absl/container/btree_map.h>

#include "tools/timeline/timeline.h"

namespace pathprof {

struct StackTime {
  Time self;
  uint64_t calls = 0;       // Those that were seen to begin, or were running at the start.
  uint64_t longest_ns = 0;  // Of the measured calls, within the span.

  // What came to it and its callees from the pools of its callers.
  uint64_t handed_ns = 0;
  double handed_variance = 0;
};

struct SpanTimes {
  // With the callers of each. The self times add up to exactly the time that the thread was traced.
  absl::btree_map<NodeId, StackTime> stacks;

  uint64_t samples = 0;       // Those that divided a pool.
  uint64_t unsampled_ns = 0;  // In pools that may hold short callees, and drew no sample.
};

// `thread` is cropped to the span. `has_short_callees` is by function.
SpanTimes divideSpan(const ThreadTimeline& thread, const CallTree& stacks,
                     const std::vector<bool>& has_short_callees);

}  // namespace pathprof
