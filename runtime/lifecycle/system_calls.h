// Answers the system calls that the program makes by number, or through a thin wrapper.
#pragma once

#include <stdint.h>

namespace pathprof::rt {

// The callee may be a function of the program's own, so no pointer among the arguments is trusted.
void beforeSystemCall(uintptr_t number, uintptr_t first, uintptr_t second, uintptr_t third);
void afterSystemCall(uintptr_t number, intptr_t result);

}  // namespace pathprof::rt
