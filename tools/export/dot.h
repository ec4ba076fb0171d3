// Graphviz drawings.
#pragma once

#include "tools/export/export.h"

namespace pathprof {

// The call graph or, with `options.function`, the control flow of each function of that name.
absl::StatusOr<Exported> exportDot(const Profile& profile, const ExportOptions& options);

}  // namespace pathprof
