// Sums any number of profiles into one, which reads as they do together. The bytes of the result do
// not depend on the order of the inputs, or on how a tree of merges grouped them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "tools/format/notice.h"
#include "tools/load/sources.h"

namespace pathprof {

struct MergeOptions {
  unsigned jobs = 1;
  bool strict = false;
  bool skip_unreadable = false;  // Pass over inputs that are missing, foreign or wholly damaged.
  bool newest_only = false;      // Drop each program's older builds.
  bool drop_traces = false;

  // Called after each input, from any thread but never from two at once.
  std::function<void(size_t done, size_t inputs)> progress = nullptr;
};

struct Merged {
  std::string bytes;
  uint64_t runs = 0;
  std::vector<Notice> notices;
};

absl::StatusOr<Merged> mergeProfiles(const std::vector<Source>& sources,
                                     const MergeOptions& options = {});

}  // namespace pathprof
