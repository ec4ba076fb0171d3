// Finds the branches of a function that go together.
//
// Two `if`s may each be taken half the time, and yet always both or neither. Edge counts cannot
// tell that from chance; path counts can. For an edge `first` of one branch and an edge `second` of
// a later one, the paths that reach both branches fill a table:
//
//                 second   not second
//     first        500         0
//     not first      0       500
//
// The pair is reported if the two rows' shares differ widely and by more than chance. Paths that
// miss either branch are left out, so a branch that only guards another is not paired with it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tools/model/flow_graph.h"

namespace pathprof {

struct Correlation {
  PathStep first;
  PathStep second;  // It is likelier after `first` than otherwise.
  uint64_t with_first = 0;
  uint64_t both = 0;
  uint64_t without_first = 0;
  uint64_t second_alone = 0;
};

// At most `limit`, the best attested first, and one for any two branches.
std::vector<Correlation> correlatedBranches(std::span<const Path> paths, size_t limit);

}  // namespace pathprof
