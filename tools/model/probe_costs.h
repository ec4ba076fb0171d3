// Works out what the probes in each context's own code cost.
//
// The pass says how many instructions it added to each frame, call and increment. The profile says
// how often each of those ran. And the thread measured, as it ran, what one such instruction costs
// on its machine, and what a reading of the clock costs.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/sum/recording.h"

namespace pathprof {

class ProbeCosts {
 public:
  ProbeCosts(const Recording& recording, uint32_t clock_cost_ns);

  // For each of the thread's contexts, in nanoseconds. This leaves out `setup_ns`, which is timed.
  std::vector<double> of(const RecordedThread& thread) const;

 private:
  struct SlotUse {
    double calls = 0;
    double increment_instructions = 0;  // For each call.
  };
  using ModuleUse = std::vector<std::vector<SlotUse>>;  // By body and slot.

  static void shareOutIncrements(const RecordedModule& module, ModuleUse& use);

  const proto::Slot& slotOf(const RecordedContext& frame, uint32_t slot) const;

  const Recording& recording_;
  double clock_cost_ns_;
  std::vector<ModuleUse> uses_;
};

}  // namespace pathprof
