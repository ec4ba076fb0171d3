// Finds the decisions of a function that go together.
//
// Two `if`s may each be taken half the time, and yet always both or neither. Edge counts cannot
// tell that from chance; path counts can. For an outcome `first` of one decision and an outcome
// `second` of a later one, the paths that make both decisions fill a table:
//
//                 second   not second
//     first        500         0
//     not first      0       500
//
// The pair is reported if the two rows' shares differ widely and, by Fisher's exact test, by more
// than chance. Paths that miss either decision are left out, so one that only guards another is not
// paired with it. Estimates are first scaled down to the sightings that they rest on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tools/paths/source_paths.h"

namespace pathprof {

struct Correlation {
  FunctionId function = kNone;
  OutcomeId first = kNone;
  OutcomeId second = kNone;  // It is likelier after `first` than otherwise.
  uint64_t with_first = 0;
  uint64_t both = 0;
  uint64_t without_first = 0;
  uint64_t second_alone = 0;

  // Those four are estimates if this is not 0. It is then how many of their runs are worth one that
  // was seen by itself.
  double runs_per_sighting = 0;

  // How many fewer times a guess at the second would be wrong, if it went by the first.
  uint64_t saving() const;

  // How often chance would give `both` or more.
  double chance() const;
};

// At most `limit`, the greatest saving first, and one for any two decisions.
std::vector<Correlation> correlationsIn(const Decisions& decisions,
                                        std::span<const SourcePath> paths, size_t limit);

// The same over the functions for which `keep` holds.
std::vector<Correlation> strongestCorrelations(PathModel& model, size_t limit,
                                               const FunctionFilter& keep);

// "When `a` is yes, `b` is yes in 500 of 500 (100%); otherwise in 0 of 500 (0%)."
std::string describe(PathModel& model, const Correlation& pair, FileId home);

}  // namespace pathprof
