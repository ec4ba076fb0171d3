// Reads the source files that a profile names. No figure depends on them.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "tools/model/profile.h"

namespace pathprof {

// Files that were under the folder `from` at compile time are now under `to`.
struct SourceMapping {
  std::string from;
  std::string to;
};

struct SourceText {
  std::string path;                // Where it was found.
  std::vector<std::string> lines;  // UTF-8, with no line ends. Line 1 is lines[0].
  bool changed = false;            // It is not the file that was compiled.

  // The line of that number as the compiler saw it, whose bytes its columns count.
  std::string_view bytesOf(size_t number) const;
  std::map<size_t, std::string> unlike_lines = {};  // Those for which that is not in `lines`.
};

// Where the file is now or, if it is nowhere, where it should be.
std::string presentPath(const SourceFile& file, std::span<const SourceMapping> map);

// Tries each mapping that applies, and then the recorded path, and prefers an unchanged file. A
// relative path is also tried from each folder above the current one. The error names the places
// that were tried.
absl::StatusOr<SourceText> loadSource(const SourceFile& file, std::span<const SourceMapping> map);

}  // namespace pathprof
