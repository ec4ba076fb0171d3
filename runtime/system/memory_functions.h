// The code generator may call these to copy or clear a structure, whatever the flags. The C
// library's would change vector registers, and may be the program's own. So the runtime and the
// stub each include this once, and runtime/embed gives the two functions other names.
#pragma once

#include <stddef.h>

#include "runtime/arch/machine.h"

namespace pathprof::rt {

[[gnu::used]] static void* ownMemcpy(void* to, const void* from, size_t size) asm("memcpy");
[[gnu::used]] static void* ownMemset(void* to, int byte, size_t size) asm("memset");

static void* ownMemcpy(void* to, const void* from, size_t size) {
  return copyBytes(to, from, size), to;
}

static void* ownMemset(void* to, int byte, size_t size) {
  if (byte == 0) return clearBytes(to, size), to;
  while (size != 0) static_cast<char*>(to)[--size] = static_cast<char>(byte);
  return to;
}

}  // namespace pathprof::rt
