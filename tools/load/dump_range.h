// Which of a run's dumps to use. A dump is what the process wrote at one time: for pathprof_dump(),
// before an exec, or at its end.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pathprof {

// Dumps count from 1, and from -1 at the end.
struct DumpRange {
  int64_t first = 1;
  int64_t last = -1;

  // For a run whose last dump is `last_dump`.
  bool has(uint64_t dump, uint64_t last_dump) const;

  std::string describe() const;  // "dump 2" or "dumps 2..-1".
};

// "2", "-1", "2..4", "2.." or "..4".
std::optional<DumpRange> parseDumpRange(std::string_view text);

}  // namespace pathprof
