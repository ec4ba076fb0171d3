// The few values that a marker's operand can have.
#pragma once

#include <cstdint>
#include <vector>

#include <llvm/IR/Value.h>

namespace pathprof {

// At least every value that `value` can have, in order. Empty if they are not known, or over
// `most`.
std::vector<uint64_t> possibleValuesOf(llvm::Value* value, size_t most);

}  // namespace pathprof
