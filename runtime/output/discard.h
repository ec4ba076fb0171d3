// Forgets figures without encoding them.
#pragma once

#include <stdint.h>

#include "runtime/abi/state.h"

namespace pathprof::rt {

// Marks everything written, as a run would. It needs no memory, so it cannot fail.
void discardFigures(Process& state, uint64_t now_ns);

}  // namespace pathprof::rt
