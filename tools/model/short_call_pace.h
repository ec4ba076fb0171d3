// Corrects what short calls are expected to take, by the samples of their functions.
//
// A real program has thousands of pools, most of them too small to draw a sample. They must be
// divided by expectation, and the only calls that were timed are a context's first few, which run
// cold and can be ten times too slow. But a function's samples, over all of its contexts, say by
// how much:
//
//     f is expected to take 90 ms in all, and has 4 samples of 4 ms. The expectation counts as one
//     more sample, so each of f's contexts is scaled by (4 + 1) * 4 / (90 + 4), to 19 ms in all.
#pragma once

#include <cstdint>
#include <span>

#include <absl/container/flat_hash_map.h>

#include "tools/model/figures.h"
#include "tools/model/pools.h"

namespace pathprof {

class ShortCallPace {
 public:
  explicit ShortCallPace(uint64_t tick_ns) : tick_ns_(tick_ns) {}

  // `functions` gives each pool's. Every thread must be added before any is corrected.
  void add(std::span<const Pool> pools, std::span<const FunctionId> functions);
  void correct(std::span<Pool> pools, std::span<const FunctionId> functions) const;

 private:
  struct Sums {
    double ticks = 0;
    double expected_ns = 0;
  };

  double tick_ns_;
  absl::flat_hash_map<FunctionId, Sums> sums_;
};

}  // namespace pathprof
