// Which trip followed which round a loop, as PATHPROF_DETAIL=pairs counts it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/paths/path_model.h"

namespace pathprof {

struct TripPair {
  // An arm of the loop's switch or, if it has none, the decisions of a path.
  struct Trip {
    std::string label;
    SourceLine at = {};

    auto operator<=>(const Trip&) const = default;
  };

  DecisionId loop = kNone;
  Trip first;
  Trip second;
  uint64_t count = 0;
  uint64_t of_loop = 0;  // All of its loop's pairs.
};

// The commonest first. A loop in which every trip is alike has none.
std::vector<TripPair> tripPairs(PathModel& model, const FunctionFilter& keep);

bool countsPairs(const Profile& profile);

}  // namespace pathprof
