// The figures and notes that head every report.
#pragma once

#include <cstdint>

#include "tools/model/profile.h"

namespace pathprof {

struct RecordedThread;

// `profile` is whole but for its summary.
Summary summarize(const Profile& profile);

// Fills in what the summary needs of the thread's samples and probes.
void describeProbes(const Recording& recording, const RecordedThread& recorded,
                    ThreadProfile& thread);

// What one reading of the clock cost the profiled processes.
uint32_t clockCostNs(const Recording& recording);

// The time between samples, or 0 if there were none.
uint64_t tickNs(const Recording& recording);

}  // namespace pathprof
