// Checks the packets that PATHPROF_CLOCK and PATHPROF_TRACE add.
#pragma once

#include <absl/status/status.h>

#include "tools/format/figure_check.h"

namespace pathprof {

struct TimingScope {
  const ModuleSet& modules;
  const proto::Header& header;  // Gives the process, where a packet leaves it out.
  size_t frames = 0;            // How many the packet has.
  UnknownItems& unknowns;
};

// Each fails with DataLoss if the packet contradicts itself. What it has that this release does not
// know is noted and removed.
absl::Status checkTiming(proto::Latency& latency, const TimingScope& scope);
absl::Status checkTiming(proto::Trace& trace, const TimingScope& scope);
absl::Status checkTiming(proto::LockWaits& waits, const TimingScope& scope);

}  // namespace pathprof
