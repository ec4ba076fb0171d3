// The order of --lines, in text and in JSON.
#pragma once

#include <vector>

#include "tools/model/line_table.h"
#include "tools/report/selection/view_options.h"

namespace pathprof {

// The selected functions' lines, by inclusive time unless the options say otherwise, then by count.
// Only the first `top` are in order.
std::vector<const LineFigures*> rankLines(const LineTable& table, const ViewOptions& options,
                                          size_t top);

}  // namespace pathprof
