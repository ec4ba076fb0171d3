// What one invocation of pathprof-show asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/shape_flags.h"
#include "tools/load/load.h"
#include "tools/report/selection/view_options.h"
#include "tools/timeline/time_span.h"

namespace pathprof {

inline constexpr char kShowCommand[] = "pathprof-show";

struct ShowRequest {
  std::vector<Input> inputs;
  ReadOptions read;
  SpanRequest span;
  ViewOptions view;
  ShapeRequest shaping;
  std::optional<std::string> function;  // A valid pattern.
  std::optional<std::string> file;
  bool no_pager = false;
  bool raw_times = false;

  bool json = false;
  bool runs = false;
  bool dumps = false;
  bool packets = false;
  std::optional<std::string> html;
  bool no_source = false;

  bool watch = false;
  double interval_seconds = 2;
  std::optional<uint64_t> refreshes;
};

// Returns the exit status if there is nothing more to do.
std::optional<int> parseShowArguments(int argc, char** argv, ShowRequest& request);

}  // namespace pathprof
