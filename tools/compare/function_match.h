// Pairs the functions of two builds by name.
#pragma once

#include <utility>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

// Each function of either profile is in one pair, whose other half may be kNone.
std::vector<std::pair<FunctionId, FunctionId>> matchFunctions(const Profile& before,
                                                              const Profile& after);

}  // namespace pathprof
