// Divides a thread's wall time among its contexts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tools/model/figures.h"

namespace pathprof {

struct RecordedContext;

struct ContextTime {
  Time self;

  // What ancestors handed to the context and its descendants. Only this part of its total is an
  // estimate.
  uint64_t handed_ns = 0;
  double handed_variance = 0;
};

// The self times add up to exactly the contexts' `clocked_ns` and `stalled_ns`.
std::vector<ContextTime> splitTime(std::span<const RecordedContext> contexts,
                                   uint32_t clock_cost_ns);

}  // namespace pathprof
