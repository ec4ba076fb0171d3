// The slow paths of the timers: what abi::Runtime does when a comparison with the tick fails.
//
// There are three reasons to be here. The frame has no node or record yet; or the clock must be
// read, because the frame is clocked or a tick has passed; or, most often, the frame only needs the
// stamp of the latest tick.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

abi::Node* enter(Thread& thread, const abi::Unit& unit, const abi::Body& body, uintptr_t self);
void enterFrame(abi::Frame* frame);
void leaveFrame(abi::Frame* frame);
void enterLibrary(abi::Site* site);
void leaveLibrary(abi::Site* site);
abi::Site* enterTarget(abi::Site* site, uintptr_t address);
void land(abi::Frame* frame);

}  // namespace pathprof::rt
