// Finds the file that is loaded at an address, with no lock.
//
// From 2.35, glibc has a function for that. Elsewhere there is only the loader's list of files,
// from which another thread's dlclose can free an entry at any moment. The entries up to the
// loader's own were there from the start, and stay. The rest are copied by the kernel, which cannot
// fault, and each copy must link back to the entry before it.
//
// All of these may use vector registers. The file that holds the address must not be unloaded
// meanwhile.
#pragma once

#include <link.h>
#include <stdint.h>

#include "runtime/system/symbol_table.h"

namespace pathprof::rt {

struct MappedFile {
  const link_map* map;  // Null in a static program.
  const char* path;     // Empty for the executable.
  uintptr_t base;       // What is added to the addresses in the file.
  const void* header;
  const uint8_t* unwind_index;  // Its .eh_frame_hdr, or null.
};

// Comes before the others.
void findExecutable();

// Returns false if there is none.
bool findFileAt(uintptr_t address, MappedFile& found);

// As that file's `unwind_index`, but quicker where many files have been opened.
const uint8_t* unwindIndexAt(uintptr_t address);

// It is empty unless that is loaded, as a file of its own. It is never unloaded.
SymbolTable symbolsOfLibpthread();

}  // namespace pathprof::rt
