// The figures and notes that head every report.
#pragma once

#include <cstdint>

#include "tools/model/profile.h"

namespace pathprof {

// `profile` is whole but for its summary. `probes_ns` is what its overhead nodes hold, or would.
Summary summarize(const Profile& profile, const ProfileOptions& options, uint64_t probes_ns);

// What one reading of the clock cost the profiled processes.
uint32_t clockCostNs(const Recording& recording);

}  // namespace pathprof
