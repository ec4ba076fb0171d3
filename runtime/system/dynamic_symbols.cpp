#include "runtime/system/dynamic_symbols.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

// New in glibc 2.35.
#pragma weak _dl_find_object

namespace pathprof::rt {
namespace {

class SymbolTable {
 public:
  SymbolTable(uintptr_t base, const Elf64_Dyn* dynamic) : base_(base) {
    for (; dynamic != nullptr && dynamic->d_tag != DT_NULL; dynamic++) {
      // The loader makes these absolute, except where they are read-only.
      const uintptr_t value = dynamic->d_un.d_ptr;
      const uintptr_t address = value < base ? base + value : value;
      const auto* words = reinterpret_cast<const uint32_t*>(address);
      if (dynamic->d_tag == DT_SYMTAB) symbols_ = reinterpret_cast<const Elf64_Sym*>(address);
      if (dynamic->d_tag == DT_STRTAB) names_ = reinterpret_cast<const char*>(address);
      if (dynamic->d_tag == DT_HASH) size_ = words[1];
      if (dynamic->d_tag == DT_GNU_HASH && size_ == 0) size_ = sizeFromGnuHash(words);
    }
  }

  // Calls `visit(name, address, symbol)` for each symbol of that type that the object defines.
  template <typename Visit>
  void each(unsigned type, Visit visit) const {
    for (uint32_t i = 0; i < size_; i++) {
      const Elf64_Sym& symbol = symbols_[i];
      if (ELF64_ST_TYPE(symbol.st_info) == type && symbol.st_value != 0) {
        visit(names_ + symbol.st_name, base_ + symbol.st_value, symbol);
      }
    }
  }

 private:
  // The last symbol ends the chain of the last bucket.
  static uint32_t sizeFromGnuHash(const uint32_t* table) {
    const uint32_t bucket_count = table[0], first = table[1];
    const uint32_t* buckets = table + 4 + 2 * table[2];
    uint32_t last = 0;
    for (uint32_t i = 0; i < bucket_count; i++) last = buckets[i] > last ? buckets[i] : last;
    if (last < first) return first;
    while ((buckets[bucket_count + last - first] & 1) == 0) last++;
    return last + 1;
  }

  uintptr_t base_;
  const Elf64_Sym* symbols_ = nullptr;
  const char* names_ = nullptr;
  uint32_t size_ = 0;
};

const char* baseName(const char* path) {
  for (const char* at = path; *at != '\0'; at++) {
    if (*at == '/') path = at + 1;
  }
  return *path == '\0' ? "program" : path;
}

// The lowest is the name that people know: `puts`, not `_IO_puts`, and `strchr`, not `index`.
size_t rankOfAlias(const char* name, const Elf64_Sym& symbol) {
  const bool weak = ELF64_ST_BIND(symbol.st_info) == STB_WEAK;
  return (size_t{name[0] == '_'} << 33) + (size_t{weak} << 32) + length(name);
}

const link_map* fileAt(uintptr_t address) {
  dl_find_object object;
  const bool found = &_dl_find_object != nullptr &&
                     _dl_find_object(reinterpret_cast<void*>(address), &object) == 0;
  return found ? object.dlfo_link_map : nullptr;
}

}  // namespace

uintptr_t findInVdso(const char* name) {
  const uintptr_t base = getauxval(AT_SYSINFO_EHDR);
  if (base == 0) return 0;
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(base);
  const auto* segments = reinterpret_cast<const Elf64_Phdr*>(base + header->e_phoff);
  uintptr_t found = 0;
  for (unsigned i = 0; i < header->e_phnum; i++) {
    // A vDSO that was not linked at address 0 is left alone.
    if (segments[i].p_type != PT_DYNAMIC || segments[i].p_vaddr != segments[i].p_offset) continue;
    SymbolTable(base, reinterpret_cast<const Elf64_Dyn*>(base + segments[i].p_vaddr))
        .each(STT_FUNC, [&](const char* symbol, uintptr_t address, const Elf64_Sym&) {
          if (equal(symbol, name)) found = address;
        });
  }
  return found;
}

uint64_t identifyFileAt(uintptr_t address) {
  const link_map* map = fileAt(address);
  if (map == nullptr) return 0;
  uint64_t hash = map->l_addr;
  for (const char* at = map->l_name; *at != '\0'; at++) hash = (hash ^ *at) * 0x100000001b3;
  return hash;
}

const char* nameAddress(uintptr_t address, Text<128>& place) {
  const link_map* found = fileAt(address);
  if (found == nullptr) return "";
  const link_map& map = *found;
  const SymbolTable symbols(map.l_addr, map.l_ld);
  const char* best = nullptr;
  size_t best_rank = ~size_t{0};
  const auto consider = [&](const char* name, uintptr_t start, const Elf64_Sym& symbol) {
    if (start != address || rankOfAlias(name, symbol) >= best_rank) return;
    best = name, best_rank = rankOfAlias(name, symbol);
  };
  symbols.each(STT_FUNC, consider);
  // Of strlen or sin, only the function that chooses a version is exported. glibc's have no
  // effects.
  const char* file = baseName(map.l_name);
  if (best == nullptr && (equal(file, "libc.so.6") || equal(file, "libm.so.6"))) {
    symbols.each(STT_GNU_IFUNC, [&](const char* name, uintptr_t choose, const Elf64_Sym& symbol) {
      consider(name, reinterpret_cast<uintptr_t (*)()>(choose)(), symbol);
    });
  }
  if (best != nullptr) return best;
  (place << file << "+0x").number(address - map.l_addr, 16);
  return place.string();
}

}  // namespace pathprof::rt
