// The HTML page that compares two profiles: a differential flame graph and a table of functions.
#pragma once

#include <string>

#include "tools/compare/comparison.h"

namespace pathprof {

struct ComparedProfile {
  const Profile& profile;
  std::string label;  // Such as its file's name.
};

std::string htmlComparison(const ComparedProfile& before, const ComparedProfile& after,
                           const Comparison& comparison);

}  // namespace pathprof
