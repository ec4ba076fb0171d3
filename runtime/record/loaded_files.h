// Notes which executable or shared library holds each unit, and each function that units call.
//
// The loader's list of files is safe to walk only while no other thread can unload one. That holds
// in a constructor, so this is done there, once for each file. It then also serves a live file, and
// a library that is gone by the time that the profile is written.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

// From the unit's constructor.
void placeUnit(const abi::Unit& unit);

// For a function that was called through a pointer. This may use vector registers.
void placeTarget(uintptr_t address, Bytes name);

}  // namespace pathprof::rt
