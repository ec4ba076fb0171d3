// What pathprof-diff prints, as text and as JSON. docs/diff.md describes both.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <vector>

#include "tools/base/terminal.h"
#include "tools/compare/gate.h"

namespace pathprof {

struct DiffReport {
  const Profile& before;
  const Profile& after;
  const Comparison& comparison;
  std::optional<Gate> gate = std::nullopt;
  std::vector<Regression> regressions = {};
};

// The greatest `top` changes of each kind.
void printDiffText(const DiffReport& report, size_t top, const Terminal& terminal,
                   std::ostream& out);

// Every function, with the greatest change in self time first, or else in instructions.
void printDiffJson(const DiffReport& report, std::ostream& out);

}  // namespace pathprof
