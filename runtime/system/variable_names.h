// Names a variable from its address. Few variables are exported, and the loader knows no others, so
// this reads the symbol table in the file.
#pragma once

#include <stdint.h>

#include "runtime/base/text.h"

namespace pathprof::rt {

using VariableName = Text<512>;

// Adds the symbol of the variable that holds `address` to `name`, if there is one, and returns how
// far into that the address is. It needs a few pages of stack, and may use vector registers.
uint64_t nameVariable(uintptr_t address, VariableName& name);

}  // namespace pathprof::rt
