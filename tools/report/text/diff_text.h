// pathprof-diff's report as text.
#pragma once

#include <cstddef>
#include <iosfwd>

#include "tools/base/terminal.h"
#include "tools/compare/diff_report.h"

namespace pathprof {

// The greatest `top` changes of each kind.
void printDiffText(const DiffReport& report, size_t top, const Terminal& terminal,
                   std::ostream& out, bool full_names = false);

}  // namespace pathprof
