// Everything that pathprof-diff reports, in whichever form. docs/diff.md describes it.
#pragma once

#include <optional>
#include <vector>

#include "tools/compare/gate.h"

namespace pathprof {

struct DiffReport {
  const Profile& before;
  const Profile& after;
  const Comparison& comparison;
  std::optional<Gate> gate = std::nullopt;
  std::vector<Regression> regressions = {};
};

}  // namespace pathprof
