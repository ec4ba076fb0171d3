// Encodes totals as the one run of a merged file: see Part in profile.proto.
#pragma once

#include <string>

#include <absl/status/statusor.h>

#include "tools/sum/totals.h"

namespace pathprof {

// It fails rather than make a run that is past the reader's limits.
absl::StatusOr<std::string> writeMergedRun(const Totals& totals);

}  // namespace pathprof
