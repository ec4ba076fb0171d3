// Decides whether a comparison is a regression: pathprof-diff's --fail-above.
#pragma once

#include <vector>

#include <absl/status/statusor.h>

#include "tools/compare/comparison.h"

namespace pathprof {

struct Gate {
  enum class On { kCounts, kTime, kCpu, kLatency };

  double percent = 0;
  On on = On::kCounts;
  Change Figures::* latency = &Figures::p99_ns;  // Which, for kLatency.

  // A function is judged only if it grew by this percentage of the whole older profile.
  double min_share = 1;
};

struct Regression {
  const FunctionChange* function = nullptr;  // None for the whole profile.
  Change Figures::* figure = nullptr;
  Change change;
};

// For each figure, the whole profile's and then the functions', the greatest first. It fails if the
// profiles do not both measure what the gate is on.
absl::StatusOr<std::vector<Regression>> findRegressions(const Comparison& comparison,
                                                        const Gate& gate);

// Where a side has estimates: the figures that passed, though with their errors they may have grown
// past the limit. The greatest possible growth comes first, after the whole profile's.
std::vector<Regression> findUndecided(const Comparison& comparison, const Gate& gate);

// The times that the gate does not look at, and that grew far beyond their noise. A gate that
// passes must not let those be taken for good.
std::vector<Regression> findUncheckedGrowth(const Comparison& comparison, const Gate& gate);

}  // namespace pathprof
