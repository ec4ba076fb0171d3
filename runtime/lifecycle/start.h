// Starts the runtime, in two steps: the first instrumented function may run before any constructor,
// where little of libc is safe to call.
#pragma once

#include "runtime/abi/abi.h"

namespace pathprof::rt {

// Sets up all that counting needs, once. It takes no lock of libc's, so any function's entry can
// call it. Returns whether the process is ready.
bool startProcess();

bool hasStarted();

// From a unit's constructor: registers the handlers that lead to the profile being written.
void startUnit(abi::Unit* unit, bool destructors_run);

}  // namespace pathprof::rt
