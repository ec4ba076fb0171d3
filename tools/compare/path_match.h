// Compares the paths of one function in two builds, whose path numbers have nothing in common.
#pragma once

#include "tools/compare/path_describer.h"

namespace pathprof {

// Sets `change.paths` and `change.path_shift`, if the function ran paths on both sides.
void comparePaths(PathModels& models, const Comparison& scales, FunctionChange& change);

}  // namespace pathprof
