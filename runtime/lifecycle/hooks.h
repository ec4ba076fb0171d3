// Answers the events that the pass reports around the program's calls of libc.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"

namespace pathprof::rt {

uintptr_t onHook(abi::Hook hook, uintptr_t first, uintptr_t second);

}  // namespace pathprof::rt
