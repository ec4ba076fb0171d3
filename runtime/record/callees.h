// Keeps frames for callees that keep none themselves, and tells the targets of indirect calls
// apart.
//
// Whether a function of another unit has timers is not known until it runs. So its first call gets
// a library frame. If the callee then enters a node of its own, that frame is dissolved, and no
// later context of the call is given one.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/record/nodes.h"

namespace pathprof::rt {

// The library frame of a direct call, made if need be. Returns null if the callee has timers, or
// when memory runs out.
abi::LibraryFrame* libraryFrameAt(abi::Site& site);

// The target of an indirect call, made and cached if need be. Returns null for a null pointer, or
// when memory runs out.
abi::Target* targetAt(abi::Site& site, uintptr_t address);

// Names a target's library frame. A library may have been unloaded since that was last done, and
// another put at its address: the target then gets a new frame. Returns the one to use.
abi::LibraryFrame& nameLibraryFrame(abi::Target& target, abi::LibraryFrame& library);

// The frame that `body` is entered from: the call's library frame if `body` is a callback, or else
// the frame that makes the call. `self` is the body's address, or 0.
abi::Record& callerOf(const Call& call, const abi::Body& body, uintptr_t self);

}  // namespace pathprof::rt
