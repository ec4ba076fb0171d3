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
  std::vector<Regression> unchecked = {};  // See findUncheckedGrowth.
  std::vector<Regression> undecided = {};  // See findUndecided.

  // What those three point into, where it is not `comparison`. A gate folds system headers only if
  // it is told to, so that its verdict does not depend on the form of the report.
  const Comparison* judged = nullptr;
};

}  // namespace pathprof
