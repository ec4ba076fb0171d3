// The value of the commands' --weight option, spelt as llvm-profdata spells it.
#pragma once

#include <string>

#include <absl/status/statusor.h>

#include "tools/load/input.h"

namespace pathprof {

// Parses "WEIGHT,FILE", where the weight is a whole number from 1.
absl::StatusOr<Input> parseWeightedInput(const std::string& text);

}  // namespace pathprof
