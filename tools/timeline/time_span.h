// Spans of time on a timeline's axis, and how users write them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tools/model/figures.h"

namespace pathprof {

// In nanoseconds since the first traced process began.
struct TimeSpan {
  uint64_t begin = 0;
  uint64_t end = 0;

  uint64_t ns() const { return excess(end, begin); }
  bool holds(uint64_t moment) const { return begin <= moment && moment < end; }
  TimeSpan within(TimeSpan other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  bool operator==(const TimeSpan&) const = default;
};

struct Moment {
  uint64_t ns = 0;
  bool before_end = false;  // It counts back from the end of the trace.
};

// --from and --to.
struct SpanRequest {
  std::optional<Moment> from;
  std::optional<Moment> to;

  bool given() const { return from || to; }
};

// Reads "1.5" as seconds, "250ms", "1m30s", and "-2s" for two seconds before the end.
std::optional<Moment> parseMoment(std::string_view text);

// "1.2 s to 1.2004 s", with the decimals that it takes to tell the span's length.
std::string describeSpan(TimeSpan span);

}  // namespace pathprof
