// Folded stacks, which flame graph tools read: a line "main;f;g NANOSECONDS" for each stack.
#pragma once

#include "tools/export/export.h"

namespace pathprof {

// Each line has its innermost frame's self time, so the lines add up to the profile's total. Every
// frame is on some line, even if its time is 0.
absl::StatusOr<Exported> exportFolded(const Profile& profile, const ExportOptions& options);

}  // namespace pathprof
