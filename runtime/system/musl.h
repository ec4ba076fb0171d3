// Makes musl call the runtime back where glibc would.
//
// A static program holds only the parts of musl that it uses. A reference that brought in another,
// such as pthread_atfork, would not link on every glibc. But musl calls each such part through a
// weak function that does nothing, which the part replaces. The runtime's weak definitions come
// before musl's in the link, and give way just the same. So either the program has the part, and
// the runtime registers with it, or musl calls the runtime's function.
#pragma once

#include "runtime/system/libc.h"

namespace pathprof::rt {

// Fills in the functions that register handlers.
void adaptToMusl(Libc& functions);

// In a static program, gives the calling thread a cleanup handler that is never popped. Returns
// false in any other, or if the program cannot have threads.
bool pushLastCleanup(void (*handler)(void*));

}  // namespace pathprof::rt
