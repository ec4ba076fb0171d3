// Reads the symbols of loaded objects with no help from the loader, whose functions take locks.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/base/text.h"

namespace pathprof::rt {

// The address of a function in the kernel's vDSO, or 0.
uintptr_t findInVdso(const char* name);

// A hash of the name and place of the file that is loaded at `address`, or 0.
uint64_t identifyFileAt(uintptr_t address);

// That file's path. It is empty for the executable, and if there is none.
const char* pathOfFileAt(uintptr_t address);

// Calls `visit` with each function that the file imports, and each file that defines it. The one
// that it is bound to comes first. No thread may unload a file meanwhile.
void eachImportOfFileAt(uintptr_t address, void (*visit)(const char* name, const char* path));

// A function outside the C library is the program's own if its file has no way to reach the C
// library's function of that name. Otherwise it may be a stand-in that passes the call on.
abi::Callee::Kind identifyCallee(const abi::Callee& callee);

// The exported name of the function at `address`, else "file+0xoffset" in `place`, else "".
const char* nameAddress(uintptr_t address, Text<128>& place);

}  // namespace pathprof::rt
