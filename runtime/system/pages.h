// Where the runtime's memory comes from.
#pragma once

#include <errno.h>
#include <stddef.h>
#include <sys/mman.h>

#include "runtime/base/round_up.h"
#include "runtime/system/system_call.h"

namespace pathprof::rt {

// After mlockall, each new mapping counts in full against the program's limit on locked memory,
// which is commonly 8 MiB. The program's own mappings would then fail for ours.
inline bool program_locks_memory;

// Mapped ahead, for a program that is about to forbid mmap.
struct SparePages {
  char* start;
  size_t size;
  size_t used;

  // Each write needs a few buffers, and must not use up more. An entry is an offset in its upper
  // half and a size in its lower, or 0.
  uint64_t given_back[32];
};
inline SparePages spare_pages;

inline SystemCall callToMap(size_t size) {
  return systemCall(SYS_mmap, 0, size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

[[gnu::noinline]] inline void unmapMemory(void* address, size_t size) {
  const uint64_t spare_size = load(spare_pages.size);
  const uint64_t offset =
      reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(spare_pages.start);
  if (offset >= spare_size) return static_cast<void>(sys(SYS_munmap, address, size));
  clearBytes(address, size);
  for (uint64_t& entry : spare_pages.given_back) {
    if (replace(entry, 0, offset << 32 | size)) return;
  }
}

// A mapping that grows stays unlocked, so no more than a page is ever locked.
inline long mapUnlocked(size_t size) {
  const long page = callToMap(pageSize()).make();
  if (page < 0) return page;
  sys(SYS_munlock, page, pageSize());
  const long address = sys(SYS_mremap, page, pageSize(), size, MREMAP_MAYMOVE);
  if (address < 0) sys(SYS_munmap, page, pageSize());
  return address == -kForbidden ? callToMap(size).make() : address;
}

inline char* takeSparePages(size_t size) {
  for (uint64_t& entry : spare_pages.given_back) {
    const uint64_t seen = load(entry);
    if (static_cast<uint32_t>(seen) == size && replace(entry, seen, 0)) {
      return spare_pages.start + (seen >> 32);
    }
  }
  const size_t whole = roundUp(size, pageSize()), start = fetchAdd(spare_pages.used, whole);
  return start + whole <= load(spare_pages.size) ? spare_pages.start + start : nullptr;
}

// Zeroed memory that costs nothing until it is touched, or null.
[[gnu::noinline]] inline char* mapMemory(size_t size) {
  if (!isPermitted(callToMap(size))) return takeSparePages(size);
  const bool was_known = load(program_locks_memory);
  long address = was_known ? mapUnlocked(size) : callToMap(size).make();
  // Code without the plugin may have called mlockall. Locked pages cannot be dropped.
  constexpr size_t kWorthAsking = size_t{512} << 10;
  const bool is_locked =
      address == -EAGAIN || (address >= 0 && size >= kWorthAsking &&
                             sys(SYS_madvise, address, size, MADV_DONTNEED) == -EINVAL);
  if (is_locked && !was_known) {
    store(program_locks_memory, true);
    if (address >= 0) sys(SYS_munmap, address, size);
    address = mapUnlocked(size);
  }
  if (address < 0) return nullptr;
  sys(SYS_madvise, address, size, MADV_NOHUGEPAGE);
  return reinterpret_cast<char*>(address);
}

}  // namespace pathprof::rt
