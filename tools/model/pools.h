// Gets a thread's pools ready to be divided: see runtime/record/charging.h for how they are filled.
//
// A pool can be divided among the descendants of its frame only if they are what ran in it. That is
// not so where a frame is leaky. Its pool, with its samples, is poured into its parent's, until
// they reach one that holds the whole leak:
//
//     main > value > array > value' > array'      value' and array' are leaky, and pour into array
//
// Where every call was clocked, each pool holds only its own frame's time, and stays as it is.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/sum/recording.h"

namespace pathprof {

// A context's part in the division of time.
struct Pool {
  uint32_t parent = 0;
  uint64_t ns = 0;
  uint64_t waiting_ns = 0;  // The part of `ns` that was spent off the CPU, in whichever frame.
  double own_ticks = 0;
  double lent_ticks = 0;
  double owned_share = 1;  // Of its calls: those in which its descendants' time went to this pool.

  // Of the time in its own code that went to the pool of an ancestor: the samples, and what that
  // time should be, going by the calls that were clocked.
  double ticks = 0;
  double expected_ns = 0;
  double expected_grain_ns = 0;  // The variance of `expected_ns`, over its size.

  // Nothing is expected of a frame of mode LIGHT, which is not to say that it takes no time.
  bool has_only_samples = false;
  bool lends_by_samples = false;  // Some descendant is such a frame.

  // Its own time that is in no pool, and its own waiting.
  uint64_t measured_ns = 0;
  uint64_t off_cpu_ns = 0;
};

std::vector<Pool> poolsOf(const RecordedThread& thread, uint32_t clock_cost_ns);

}  // namespace pathprof
