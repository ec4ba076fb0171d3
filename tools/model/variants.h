// Merges the copies of a function that different units compiled.
#pragma once

#include "tools/model/profile.h"

namespace pathprof {

// Sums the function's variants that have the same graph, and ranks the rest. If any ran, those that
// did not are dropped: the linker keeps only one copy of an inline function.
void mergeVariants(const Profile& profile, Function& function);

}  // namespace pathprof
