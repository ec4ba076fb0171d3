// Makes a child of fork a process of its own, which writes only what it counts itself.
#pragma once

#include <stdint.h>

namespace pathprof::rt {

void registerForkHandlers();

// Around _Fork and clone, which run no handlers. A child of clone does not return from the call but
// runs `function`, so the first returns the function to pass in its place.
uintptr_t beforeBareFork(uintptr_t clone_flags, uintptr_t function);
void afterBareFork(uintptr_t clone_flags, bool is_child);

}  // namespace pathprof::rt
