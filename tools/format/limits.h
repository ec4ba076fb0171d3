// The most that the reader accepts. Each is far above real use, and docs/format.md lists them. A
// file of any size can be read, since only one run is in memory at a time.
#pragma once

#include <cstdint>

#include <absl/status/status.h>
#include <absl/strings/str_cat.h>

namespace pathprof {

inline constexpr uint64_t kMaxRunBytes = uint64_t{1} << 30;  // And bytes in a row that are no run.
inline constexpr uint64_t kMaxPacketsPerRun = uint64_t{1} << 22;
inline constexpr uint64_t kMaxContextsPerRun = uint64_t{1} << 24;
inline constexpr uint64_t kMaxDescriptionBytes = uint64_t{1} << 28;
inline constexpr uint64_t kMaxCounters = uint64_t{1} << 28;  // Over all modules.
inline constexpr uint64_t kMaxCallDepth = uint64_t{1} << 16;
inline constexpr uint64_t kMaxInlineDepth = uint64_t{1} << 12;
inline constexpr uint64_t kMaxDamagedPlaces = 100'000;  // In one file.

inline absl::Status pastLimit(uint64_t limit, const char* what) {
  return absl::ResourceExhaustedError(
      absl::StrCat("more than ", limit, " ", what, ", which is this reader's limit"));
}

}  // namespace pathprof
