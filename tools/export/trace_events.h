// The timeline in the Trace Event format, which Perfetto and speedscope open.
#pragma once

#include "tools/export/export.h"

namespace pathprof {

absl::StatusOr<Exported> exportTraceEvents(const Profile& profile, const ExportOptions& options);

}  // namespace pathprof
