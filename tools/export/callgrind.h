// Callgrind's format, which KCachegrind and callgrind_annotate read.
#pragma once

#include "tools/export/export.h"

namespace pathprof {

// Each function's self time, spread over its lines by estimate, and each call site's measured time.
absl::StatusOr<Exported> exportCallgrind(const Profile& profile, const ExportOptions& options);

}  // namespace pathprof
