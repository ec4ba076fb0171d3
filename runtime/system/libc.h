// The few things that only the C library can do for the runtime.
//
// One runtime serves glibc and musl, static and dynamic, so which it is in is found as it starts.
//
// A call by name may reach the program's own definition, a preloaded library or a --wrap mock, and
// ties the program to a version of glibc. So these are taken from the C library's own symbol table.
// A static program has no such table, and there they are linked under names that are reserved to
// the C library.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/system/symbol_table.h"

// No link may fail for want of these.
#pragma weak __environ
#pragma weak _exit
#pragma weak _Exit

namespace pathprof::rt {

// glibc's dl_find_object, which older headers lack. It has this shape on every 64-bit processor.
struct FoundObject {
  uint64_t flags;
  const void* start;
  const void* end;
  const link_map* map;
  const uint8_t* unwind_index;
  uint64_t reserved[7];
};

using ExitHandler = void (*)(void* argument, int status);

// Each but the first two functions is null if the program has no use for it, or its C library is
// too old.
struct Libc {
  LibcKind kind;
  unsigned long (*getauxval)(unsigned long type);

  // With no library handle, these handlers are not run early when a library is unloaded. glibc
  // passes them the exit status. On musl they get none, and that of `at_exit` runs after all
  // destructors.
  int (*at_exit)(ExitHandler handler, void* argument, void* library);
  int (*at_quick_exit)(ExitHandler handler, void* library);

  int (*at_fork)(void (*before)(), void (*in_parent)(), void (*in_child)(), void* library);
  int (*find_object)(uintptr_t address, FoundObject* found);  // From glibc 2.35.

  // The one that goes with the program's `free`, for where the program asks for such memory.
  void* (*malloc)(size_t size);

  const void* clone;  // Never called.
};

inline Libc libc;

// This calls nothing of the C library's. `getauxval` serves afterwards, whatever that is.
void findLibc();

bool isLibcSupported();
inline constexpr char kUnsupportedLibc[] =
    "not profiling this program: its C library is neither musl nor glibc 2.17 or later";

// For the calling thread. The handler must always be the same. This may use vector registers.
void callAtThreadEnd(void (*handler)(void*));

}  // namespace pathprof::rt
