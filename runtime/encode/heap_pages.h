// A Wire's memory in a program that may call malloc, as the tools may and the runtime may not.
#pragma once

#include <stdlib.h>
#include <string.h>

namespace pathprof::rt {

struct HeapPages {
  static char* map(size_t size) { return static_cast<char*>(calloc(size, 1)); }
  static void unmap(void* address, size_t /*size*/) { free(address); }
  static void prefetch(const void* address) { __builtin_prefetch(address); }
  static void copy(void* to, const void* from, size_t size) {
    if (size != 0) memcpy(to, from, size);
  }
};

}  // namespace pathprof::rt
