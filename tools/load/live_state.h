// Reads the file that a process keeps with PATHPROF_LIVE=1, whether it is running or was killed.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <absl/status/statusor.h>

#include "tools/load/live_copy.h"
#include "tools/load/live_threads.h"

namespace pathprof {

// Returns runs that hold what the process has recorded and not yet written. The status is
// NotFound if the file is gone, or has not been filled yet.
absl::StatusOr<std::string> readLiveState(const std::string& path);

using CpuClocks = std::function<CpuClock(uint32_t pid)>;

// The same, from a copy that was made at `now_ns`, which is 0 unless the process is running.
absl::StatusOr<std::string> encodeLiveCopy(LiveCopy& copy, bool running, uint64_t now_ns,
                                           const CpuClocks& cpu_clocks);

}  // namespace pathprof
