// The slow paths of mode `light`: what abi::Runtime does for the events of abi/light.h.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi/light.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

// Of the mapping at Thread::light.
inline constexpr size_t kLightStateSize = size_t{72} << 10;

// `is_asked` says that a table of targets wants to know which function this is.
uintptr_t onLightEvent(Thread& thread, abi::LightUnit& light, abi::LightEvent event,
                       const uintptr_t (&words)[3], bool is_asked);

// Where a thread is that has run code of this mode, and has missed a tick. If it cannot be found in
// such code, that is the root, or null while a clocked call is open. Any thread may call it.
abi::Record* findSilentThread(Thread& thread);

}  // namespace pathprof::rt
