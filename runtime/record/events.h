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

abi::Node* enter(Thread& thread, const abi::Unit& unit, const abi::Body& body, uintptr_t self,
                 uintptr_t stack);
void enterFrame(abi::Frame* frame, uintptr_t stack);
void leaveFrame(abi::Frame* frame, uintptr_t stack);
void enterLibrary(abi::Site* site);
void leaveLibrary(abi::Site* site);
abi::Site* enterTarget(abi::Site* site, uintptr_t address);
void enterLock(abi::LockSite* site, const void* lock, abi::LockUse use);
void land(abi::Frame* frame, uintptr_t stack);

}  // namespace pathprof::rt
