// Reads the file that a process keeps with PATHPROF_LIVE=1, whether it is running or was killed.
#pragma once

#include <string>

#include <absl/status/statusor.h>

namespace pathprof {

// Returns one run, which holds what the process has recorded and not yet written. The status is
// NotFound if the file is gone, or has not been filled yet.
absl::StatusOr<std::string> readLiveState(const std::string& path);

}  // namespace pathprof
