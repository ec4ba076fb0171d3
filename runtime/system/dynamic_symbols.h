// Reads the symbols of loaded objects with no help from the loader, whose functions take locks.
#pragma once

#include <stdint.h>

#include "runtime/base/text.h"

namespace pathprof::rt {

// The address of a function in the kernel's vDSO, or 0.
uintptr_t findInVdso(const char* name);

// A hash of the name and place of the file that is loaded at `address`, or 0.
uint64_t identifyFileAt(uintptr_t address);

// The exported name of the function at `address`, else "file+0xoffset" in `place`, else "".
const char* nameAddress(uintptr_t address, Text<128>& place);

}  // namespace pathprof::rt
