// One profile that the user named.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace pathprof {

struct Input {
  std::string path;     // "-" is standard input. The live state beside a file is read with it.
  uint64_t weight = 1;  // Multiplies its counts and times.
  std::optional<std::string> bytes = std::nullopt;  // If set, the contents: `path` only names them.
};

}  // namespace pathprof
