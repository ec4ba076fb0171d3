// Turns profiles into a Recording. An error names the file and the cause, and says what to do next.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <absl/status/statusor.h>

#include "tools/load/dump_range.h"
#include "tools/load/input.h"
#include "tools/sum/recording.h"

namespace pathprof {

struct ReadOptions {
  bool strict = false;         // Anything unknown or damaged is an error.
  std::optional<int64_t> run;  // Only this run, as listRuns numbers them. -1 is the last.
  bool all_runs = false;       // Older builds too, and not just each program's newest.

  std::optional<DumpRange> dumps = std::nullopt;  // Only these, of each run that is used.

  // Called after each run, with the bytes read so far and their whole number, or 0 if not known.
  std::function<void(uint64_t done, uint64_t all)> progress = nullptr;
};

absl::StatusOr<Recording> loadRecording(const std::vector<Input>& inputs,
                                        const ReadOptions& options = {});

struct BuildPair {
  Recording older;
  Recording newer;  // It has the notices about the file.
};

// The last two builds of the program that was run last, among those with two. If none has, the two
// programs that were run last.
absl::StatusOr<BuildPair> loadLastTwoBuilds(const Input& input, bool strict);

}  // namespace pathprof
