// The JSON format of speedscope.
#pragma once

#include "tools/export/export.h"

namespace pathprof {

// The call tree of all threads and then of each, laid out from the widest frame to the narrowest.
absl::StatusOr<Exported> exportSpeedscope(const Profile& profile, const ExportOptions& options);

}  // namespace pathprof
