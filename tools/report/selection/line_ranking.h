// The order of --lines, in text and in JSON.
#pragma once

#include <vector>

#include "tools/model/line_table.h"
#include "tools/report/selection/view_options.h"

namespace pathprof {

enum class LineOrder : uint8_t {
  kSelf,     // What the line cost itself, with its calls into libraries.
  kOwnCode,  // Without those.
  kTotal,
  kCount,
};

// The selected lines, in that order and then by count. Those of folded and hidden functions are
// left out, unless their file was asked for. Only the first `top` are in order.
std::vector<const LineFigures*> rankLines(const Profile& profile, const LineTable& table,
                                          const ViewOptions& options, LineOrder order, size_t top);

}  // namespace pathprof
