// The counts of a unit of mode LIGHT, with their errors. See Estimates in proto/module.proto.
//
// A count rests on the bursts that passed it. Say one event in 1,000 began a burst, and 9 bursts
// passed a path once each. Its estimate is 9,000, and its recorded variance 9 * 1,000^2. That
// variance is itself an estimate, and is too low just when the count is. So a deviation is half the
// way to the upper end of the score interval, the greatest count that is within two of its own
// deviations of the estimate: it is (sqrt(9 + 1) + 1) * 1,000.
//
// Nor need those be typical. A loop that was seen to go round twice may now and then go round a
// million times, and one burst of 256 trips there would have added 256,000. So an error also allows
// for one unseen burst, as large as the code's place in loops lets it be. But a burst is larger
// than the n before it with a chance of only 1 in n + 1, so the square of that allowance is divided
// by as much. A loop that keeps its counts in registers is not cut into bursts, so there one burst
// is as many whole runs of the mean length.
//
// The deviation of a block is the sum of its paths'. That is right if each burst takes them all, as
// in a loop, and too high otherwise.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/model/unit_counts.h"

namespace pathprof {

struct RecordedModule;

// How closely the units of mode LIGHT were watched.
struct Sampling {
  uint32_t units = 0;
  uint64_t bursts = 0;
  double events = 0;  // The places where a burst could have begun.
  double weight = 1;  // The mean weight in force at an event.

  // How many events can go by for each one that is seen. It is 0 if all were counted.
  double doubt() const { return weight - 1; }
};

Sampling samplingOf(const Recording& recording);

// By the index of the function in the module's description.
std::vector<CopyCounts> estimateUnit(const RecordedModule& module, const Sampling& sampling);

// No burst passes a path more often than any of its blocks. This gives each path that allowance.
void allowForUnseenPaths(const proto::Graph& graph, GraphCounts& counts);

}  // namespace pathprof
