// The few things that only the C library can do for the runtime.
//
// A call by name may reach the program's own definition, a preloaded library or a --wrap mock. So
// these are taken from the symbol table of libc.so.6 itself. A static program has no such table,
// and there they are linked under names that are reserved to the C library.
#pragma once

#include <dlfcn.h>
#include <pthread.h>

namespace pathprof::rt {

// Each but the first three is null if the program has no use for it, or its C library is too old.
struct Libc {
  unsigned long (*getauxval)(unsigned long type);

  // glibc passes these handlers the exit status. With no library handle, they are not run early
  // when a library is unloaded.
  int (*at_exit)(void (*handler)(void*, int), void* argument, void* library);
  int (*at_quick_exit)(void (*handler)(void*, int), void* library);

  int (*at_fork)(void (*before)(), void (*in_parent)(), void (*in_child)(), void* library);
  int (*create_key)(pthread_key_t* key, void (*destroy)(void*));
  int (*set_key)(pthread_key_t key, const void* value);
  int (*find_object)(void* address, dl_find_object* found);
  char* (*strdup)(const char* text);  // Only where the program asks for memory from malloc.

  const void* clone;  // Never called.
};

inline Libc libc;

void findLibc();

}  // namespace pathprof::rt
