// An lcov tracefile, which genhtml and coverage services read.
#pragma once

#include "tools/export/export.h"

namespace pathprof {

// Lines, functions and branches, with those that never ran.
absl::StatusOr<Exported> exportLcov(const Profile& profile, const ExportOptions& options);

}  // namespace pathprof
