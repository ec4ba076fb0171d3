// Zeroed memory that is never freed, for any thread or signal handler.
#pragma once

#include <stddef.h>

#include "runtime/abi/state.h"

namespace pathprof::rt {

inline constexpr size_t kFirstChunk = size_t{64} << 10;

// Maps the first chunk, and returns the Process in it, or null.
Process* allocateProcess();

// Returns null, and reports the trouble, when there is no more.
void* allocate(Arena& arena, size_t size);

template <typename T>
T* allocate(Arena& arena) {
  return static_cast<T*>(allocate(arena, sizeof(T)));
}

// Whether `address` lies in any arena.
bool isAllocated(uintptr_t address);

// Copies bytes into the process's arena. On failure the result is empty.
Bytes keep(const void* data, size_t size);

}  // namespace pathprof::rt
