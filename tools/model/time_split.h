// Divides a thread's wall time among its contexts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tools/model/figures.h"
#include "tools/model/pools.h"

namespace pathprof {

struct ContextTime {
  Time self;

  // What ancestors handed to the context and its descendants. Only this part of its total is an
  // estimate.
  uint64_t handed_ns = 0;
  double handed_variance = 0;

  double source_ns = 0;   // The size of the pool that its own short calls went into.
  double lending_ns = 0;  // The size of its own pool, if that holds short calls.
};

// The self times add up to exactly the pools' `ns` and `measured_ns`.
std::vector<ContextTime> splitTime(std::span<const Pool> pools);

}  // namespace pathprof
