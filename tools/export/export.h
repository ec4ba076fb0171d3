// What every format of pathprof-export is given, and what it gives back.
#pragma once

#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "tools/model/profile.h"
#include "tools/pgo/static_names.h"

namespace pathprof {

struct ExportOptions {
  std::string output;  // The file that the bytes will go to, or empty.
  Clock clock = Clock::kWall;
  StaticNaming static_naming;
  std::string function;    // For dot: whose control flow to draw, in place of the call graph.
  size_t top = 60;         // For dot: the most functions in the call graph, or 0 for all.
  size_t max_samples = 0;  // For pprof, or 0 for no limit.
};

struct Exported {
  std::string bytes;

  // Whole sentences for standard error.
  std::vector<std::string> warnings = {};
  std::vector<std::string> notes = {};

  // For the format that clang reads: what makes it use the output.
  std::vector<std::string> compiler_flags = {};
};

}  // namespace pathprof
