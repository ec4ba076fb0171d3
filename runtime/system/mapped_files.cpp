#include "runtime/system/mapped_files.h"

#include <sys/uio.h>

#include "runtime/abi/abi.h"
#include "runtime/base/lock_free.h"
#include "runtime/system/libc.h"
#include "runtime/system/segments.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

constexpr unsigned kRecentBits = 6;

Segments executable;

// The entries that were last found for some addresses. Any may have been freed since.
const link_map* recent[1 << kRecentBits];

// Copies as much as is mapped, and returns how much that was.
size_t copyByKernel(void* to, const void* from, size_t size) {
  const iovec here = {to, size}, there = {const_cast<void*>(from), size};
  long copied = sys(SYS_process_vm_readv, threadId(), &here, 1, &there, 1, 0);
  if (copied < 0 && copied != -EFAULT) {
    const long memory = openFile("/proc/self/mem", O_RDONLY);
    if (memory < 0) return 0;
    copied = sys(SYS_pread64, memory, to, size, from);
    sys(SYS_close, memory);
  }
  return copied > 0 ? copied : 0;
}

// One entry of the loader's list.
struct Entry {
  const link_map* place;
  link_map copy;
  bool stays;

  bool read() {
    if (stays) return copyBytes(&copy, place, sizeof copy), true;
    return copyByKernel(&copy, place, sizeof copy) == sizeof copy;
  }

  // A file's code comes before its dynamic section. But another file can lie in a gap between them.
  bool spans(uintptr_t address) const {
    return copy.l_addr != 0 && copy.l_addr <= address &&
           address < reinterpret_cast<uintptr_t>(copy.l_ld);
  }
};

// Calls `visit` with each entry, until it returns true.
template <typename Visit>
void eachEntry(Visit visit) {
  const r_debug* loader = SymbolTable::loaderState();
  if (loader == nullptr) return;
  Entry entry = {loader->r_map, {}, /*stays=*/loader->r_ldbase != 0};
  const link_map* before = nullptr;
  while (entry.place != nullptr && entry.read() && entry.copy.l_prev == before && !visit(entry)) {
    if (entry.copy.l_addr == loader->r_ldbase) entry.stays = false;
    before = entry.place;
    entry.place = entry.copy.l_next;
  }
}

// Returns whether they hold `address`. `dynamic` is set to where their dynamic section is.
bool describe(const Segments& segments, uintptr_t address, MappedFile& file, uintptr_t& dynamic) {
  bool holds = false;
  file.base = segments.base;
  file.header = file.unwind_index = nullptr;
  for (const Elf64_Phdr& each : segments) {
    const uintptr_t start = segments.base + each.p_vaddr;
    if (each.p_type == PT_DYNAMIC) dynamic = start;
    if (each.p_type == PT_GNU_EH_FRAME) file.unwind_index = reinterpret_cast<const uint8_t*>(start);
    if (each.p_type != PT_LOAD) continue;
    if (each.p_offset == 0) file.header = reinterpret_cast<const void*>(start);
    holds |= address - start < each.p_memsz;
  }
  return holds;
}

// A library that was linked for an address of its own has no header at its base, and is not found.
[[gnu::noinline]] bool describe(const Entry& entry, uintptr_t address, MappedFile& file) {
  struct {
    Elf64_Ehdr header;
    Elf64_Phdr segments[24];
  } copy;
  const auto* start = reinterpret_cast<const void*>(entry.copy.l_addr);
  if (entry.stays && isReadable(start)) {
    copyBytes(&copy, start, sizeof copy);
  } else if (copyByKernel(&copy, start, sizeof copy) != sizeof copy) {
    return false;
  }
  const Elf64_Ehdr& header = copy.header;
  if (after(reinterpret_cast<const char*>(header.e_ident), ELFMAG) == nullptr ||
      header.e_phnum * sizeof(Elf64_Phdr) > sizeof copy.segments) {
    return false;
  }
  // patchelf moves them.
  const size_t size = header.e_phnum * sizeof(Elf64_Phdr);
  if (header.e_phoff != sizeof header &&
      copyByKernel(copy.segments, static_cast<const char*>(start) + header.e_phoff, size) != size) {
    return false;
  }
  file.map = entry.place;
  file.path = entry.copy.l_name;
  uintptr_t dynamic = 0;
  return describe({copy.segments, header.e_phnum, entry.copy.l_addr}, address, file, dynamic) &&
         dynamic == reinterpret_cast<uintptr_t>(entry.copy.l_ld);
}

const link_map*& recentFor(uintptr_t address) {
  return recent[(address >> 16) * abi::kKeySpread >> (64 - kRecentBits)];
}

bool findInList(uintptr_t address, MappedFile& found) {
  const auto holds = [&](const Entry& entry) {
    if (!describe(entry, address, found)) return false;
    if (!entry.stays) store(recentFor(address), entry.place);
    return true;
  };
  bool is_found = false;
  Entry nearest = {};  // The address may be in its data.
  eachEntry([&](const Entry& entry) {
    if (entry.spans(address)) return is_found = holds(entry);
    if (entry.copy.l_addr <= address && entry.copy.l_addr > nearest.copy.l_addr) nearest = entry;
    return false;
  });
  return is_found || (nearest.place != nullptr && holds(nearest));
}

}  // namespace

void findExecutable() { executable = Segments::ofExecutable(); }

bool findFileAt(uintptr_t address, MappedFile& found) {
  uintptr_t dynamic = 0;
  if (describe(executable, address, found, dynamic)) {
    found.map = SymbolTable::firstFile();
    found.path = "";
    return true;
  }
  if (libc.find_object == nullptr) return findInList(address, found);
  FoundObject object;
  if (libc.find_object(address, &object) != 0) return false;
  found = {object.map, object.map->l_name, object.map->l_addr, object.start, object.unwind_index};
  return true;
}

// A freed entry may still pass the test, but then the file's own headers have borne it out.
const uint8_t* unwindIndexAt(uintptr_t address) {
  MappedFile file;
  Entry last = {load(recentFor(address)), {}, /*stays=*/false};
  const bool is_same =
      last.place != nullptr && last.read() && last.spans(address) && describe(last, address, file);
  return is_same || findFileAt(address, file) ? file.unwind_index : nullptr;
}

SymbolTable symbolsOfLibpthread() {
  SymbolTable found;
  eachEntry([&](const Entry& entry) {
    char path[512];
    if (!entry.stays) path[copyByKernel(path, entry.copy.l_name, sizeof path - 1)] = '\0';
    if (!equal(baseName(entry.stays ? entry.copy.l_name : path), "libpthread.so.0")) return false;
    return found = SymbolTable(entry.copy), true;
  });
  return found;
}

}  // namespace pathprof::rt
