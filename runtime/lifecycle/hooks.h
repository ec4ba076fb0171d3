// Answers the events that the pass reports around the program's calls of libc.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"

namespace pathprof::rt {

// `callee` is null if the event does not come from a call by name.
uintptr_t onHook(abi::Hook hook, abi::Callee* callee, uintptr_t first, uintptr_t second,
                 uintptr_t third, uintptr_t fourth);

}  // namespace pathprof::rt
