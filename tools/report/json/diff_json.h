// pathprof-diff --json. docs/diff.md is the reference.
#pragma once

#include <iosfwd>

#include "tools/compare/diff_report.h"

namespace pathprof {

// Every function, with the greatest change in self time first, or else in instructions.
void printDiffJson(const DiffReport& report, std::ostream& out);

}  // namespace pathprof
