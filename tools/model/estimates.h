// The counts of a unit of mode LIGHT, with their errors. See Estimates in proto/module.proto.
//
// A count rests on the bursts that passed it. Say one event in 1,000 began a burst, and 9 bursts
// passed a path once each. Its estimate is 9,000, and its recorded variance 9 * 1,000^2. That
// variance is itself an estimate, and is too low just when the count is. So a deviation allows for
// one more burst like those that were seen, and an error for one more of any kind:
//
//     deviation = sqrt(9 + 1) * 1,000        error = 2 * sqrt(9 + 1 + 1) * 1,000
//
// The deviation of a block is the sum of its paths'. That is right if each burst takes them all, as
// in a loop, and too high otherwise.
#pragma once

#include <cstdint>

#include "tools/model/unit_counts.h"

namespace pathprof {

struct RecordedModule;

// How closely the units of mode LIGHT were watched.
struct Sampling {
  uint32_t units = 0;
  uint64_t bursts = 0;
  double events = 0;  // The places where a burst could have begun.
  double weight = 1;  // The events that one burst stands for, in the unit where that is most.

  // How many events can go by for each one that is seen. It is 0 if all were counted.
  double doubt() const { return weight - 1; }
};

Sampling samplingOf(const Recording& recording);

// Of the function at `index` in the module's description.
CopyCounts estimateCopy(const RecordedModule& module, uint32_t index, const Sampling& sampling);

}  // namespace pathprof
