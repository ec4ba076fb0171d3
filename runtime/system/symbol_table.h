// Reads a loaded file's dynamic symbols with no help from the loader, whose functions take locks
// and can be replaced.
#pragma once

#include <link.h>
#include <stdint.h>

#include "runtime/base/text.h"

#pragma weak _DYNAMIC
#pragma weak _r_debug
extern "C" [[gnu::weak]] const r_debug* const musl_loader_state asm("_dl_debug_addr");

namespace pathprof::rt {

enum class LibcKind : uint8_t { kNone, kGlibc, kMusl };

class SymbolTable {
 public:
  SymbolTable() = default;
  explicit SymbolTable(const link_map& file) : SymbolTable(file.l_addr, file.l_ld) {}

  SymbolTable(uintptr_t base, const Elf64_Dyn* dynamic) : base_(base) {
    for (; dynamic != nullptr && dynamic->d_tag != DT_NULL; dynamic++) {
      // The loader makes these absolute, except where they are read-only.
      const uintptr_t value = dynamic->d_un.d_ptr;
      const uintptr_t address = value < base ? base + value : value;
      const auto* words = reinterpret_cast<const uint32_t*>(address);
      if (dynamic->d_tag == DT_SYMTAB) symbols_ = reinterpret_cast<const Elf64_Sym*>(address);
      if (dynamic->d_tag == DT_STRTAB) names_ = reinterpret_cast<const char*>(address);
      if (dynamic->d_tag == DT_SONAME) own_name_ = value;
      if (dynamic->d_tag == DT_RELA) relocations_[0].address = address;
      if (dynamic->d_tag == DT_RELASZ) relocations_[0].size = value;
      if (dynamic->d_tag == DT_JMPREL) relocations_[1].address = address;
      if (dynamic->d_tag == DT_PLTRELSZ) relocations_[1].size = value;
      if (dynamic->d_tag == DT_HASH) old_hash_ = words;
      if (dynamic->d_tag == DT_GNU_HASH) hash_ = words;
    }
  }

  // It is empty in a static program. The C library is loaded before any file that can be unloaded,
  // so the walk to it needs no lock.
  [[gnu::noinline]] static SymbolTable ofLibc() {
    for (const link_map* file = firstFile(); file != nullptr; file = file->l_next) {
      if (const SymbolTable table(*file); table.isLibc()) return table;
    }
    return {};
  }

  // musl is its own loader, and has no name that all its builds share.
  LibcKind libcKind() const {
    if (isCalled("libc.so.6")) return LibcKind::kGlibc;
    return find("_dlstart") != nullptr ? LibcKind::kMusl : LibcKind::kNone;
  }

  bool isLibc() const { return libcKind() != LibcKind::kNone; }

  // Before 2.34, glibc has some functions in these: sigaction and dlclose among them.
  bool isLibcPart() const { return isCalled("libpthread.so.0") || isCalled("libdl.so.2"); }

  // The address of what the file defines under that name, or null. This needs a GNU hash table.
  template <typename Pointer = const void*>
  Pointer find(const char* name) const {
    return reinterpret_cast<Pointer>(addressOf(name));
  }

  // Calls `visit(name, address, symbol)` for each symbol of that type that the file defines.
  template <typename Visit>
  void each(unsigned type, Visit visit) const {
    for (uint32_t i = 0, count = size(); i < count; i++) {
      const Elf64_Sym& symbol = symbols_[i];
      if (ELF64_ST_TYPE(symbol.st_info) == type && symbol.st_value != 0) {
        visit(names_ + symbol.st_name, base_ + symbol.st_value, symbol);
      }
    }
  }

  // The file's first entry for another's symbol that passes `test(name, symbol)`, or null. No hash
  // table need list those.
  template <typename Test>
  const Elf64_Sym* findImport(Test test) const {
    for (const auto& [address, size] : relocations_) {
      const auto* all = reinterpret_cast<const Elf64_Rela*>(address);
      for (size_t i = 0; i < size / sizeof *all; i++) {
        const Elf64_Sym& symbol = symbols_[ELF64_R_SYM(all[i].r_info)];
        if (symbol.st_shndx != SHN_UNDEF || symbol.st_name == 0) continue;
        if (test(names_ + symbol.st_name, symbol)) return &symbol;
      }
    }
    return nullptr;
  }

  const Elf64_Sym* imported(const char* name) const {
    return findImport([&](const char* each, const Elf64_Sym&) { return equal(each, name); });
  }

  bool imports(const char* name) const { return imported(name) != nullptr; }

  // An executable is told by the loader. mold may bind its weak reference to null.
  [[gnu::noinline]] static const r_debug* loaderState() {
    const r_debug* loader = &musl_loader_state != nullptr ? musl_loader_state : &_r_debug;
    for (const Elf64_Dyn* entry = _DYNAMIC; entry != nullptr && entry->d_tag != DT_NULL; entry++) {
      if (entry->d_tag != DT_DEBUG || entry->d_un.d_ptr == 0) continue;
      loader = reinterpret_cast<const r_debug*>(entry->d_un.d_ptr);
    }
    return loader;
  }

  // The executable's entry in the loader's list, or null.
  static const link_map* firstFile() {
    const r_debug* loader = loaderState();
    return loader != nullptr ? loader->r_map : nullptr;
  }

 private:
  bool isCalled(const char* name) const {
    return names_ != nullptr && equal(names_ + own_name_, name);
  }

  const uint32_t* buckets() const { return hash_ + 4 + size_t{2} * hash_[2]; }
  bool endsChain(uint32_t i) const { return (buckets()[hash_[0] + i - hash_[1]] & 1) != 0; }

  [[gnu::noinline]] uintptr_t addressOf(const char* name) const {
    if (hash_ == nullptr) return 0;
    uint32_t hash = 5381;
    for (const char* at = name; *at != '\0'; at++) hash = hash * 33 + *at;
    for (uint32_t i = buckets()[hash % hash_[0]]; i != 0; i = endsChain(i) ? 0 : i + 1) {
      const Elf64_Sym& symbol = symbols_[i];
      if (symbol.st_shndx == SHN_UNDEF || !equal(names_ + symbol.st_name, name)) continue;
      return base_ + symbol.st_value;
    }
    return 0;
  }

  // The last symbol ends the chain of the last bucket.
  uint32_t size() const {
    if (old_hash_ != nullptr) return old_hash_[1];
    if (hash_ == nullptr) return 0;
    uint32_t last = 0;
    for (uint32_t i = 0; i < hash_[0]; i++) last = buckets()[i] > last ? buckets()[i] : last;
    if (last == 0) return hash_[1];
    while (!endsChain(last)) last++;
    return last + 1;
  }

  uintptr_t base_ = 0;
  const Elf64_Sym* symbols_ = nullptr;
  const char* names_ = nullptr;
  size_t own_name_ = 0;
  const uint32_t* hash_ = nullptr;
  const uint32_t* old_hash_ = nullptr;
  struct {
    uintptr_t address;
    size_t size;
  } relocations_[2] = {};
};

}  // namespace pathprof::rt
