// Finds the few values that a marker's operand can have.
//
// A path's counter is chosen at run time, and an optimisation needs to know among which. This
// follows phis, selects and arithmetic back to constants: `(c ? 2 : 0) + 5` gives 5 and 7. The
// answer may hold values that never occur, but it misses none.
#pragma once

#include <cstdint>
#include <vector>

#include <llvm/IR/Value.h>

namespace pathprof {

// At least every value that `value` can have, in order. Empty if they are not known, or over
// `most`.
std::vector<uint64_t> possibleValuesOf(llvm::Value* value, size_t most);

}  // namespace pathprof
