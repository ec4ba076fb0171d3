// pprof's gzipped protocol buffer, which continuous profilers also take in.
#pragma once

#include "tools/export/export.h"

namespace pathprof {

// A sample for each calling context of each thread, with its calls and its own CPU and wall time.
absl::StatusOr<Exported> exportPprof(const Profile& profile, const ExportOptions& options);

}  // namespace pathprof
