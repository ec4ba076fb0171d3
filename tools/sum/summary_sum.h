// The sum of what runs say about themselves: their commands, hosts, endings and times.
#pragma once

#include <cstdint>

#include "proto/profile.pb.h"
#include "tools/sum/recording.h"

namespace pathprof {

// It leaves `modules` alone. `weight` multiplies the wall time, and not the number of runs.
void addSummary(proto::Part& sum, const proto::Part& other, uint64_t weight = 1);

// Counts one run that ended so.
void addEnding(proto::Part& sum, const proto::Ending& ending, bool began_process);

RunSummary recordSummary(const proto::Part& summary);

}  // namespace pathprof
