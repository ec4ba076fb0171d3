// The segments of a loaded file, as its program headers give them.
#pragma once

#include <link.h>
#include <stdint.h>

#include "runtime/system/symbol_table.h"

extern "C" [[gnu::weak, gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;

namespace pathprof::rt {

struct Segments {
  const Elf64_Phdr* first;
  size_t count;
  uintptr_t base;  // What is added to their addresses.

  const Elf64_Phdr* begin() const { return first; }
  const Elf64_Phdr* end() const { return first + count; }

  // Of the file that this code is in. There are none if its header is not loaded.
  static Segments ofOwnFile() {
    const auto header = reinterpret_cast<uintptr_t>(&__ehdr_start);
    if (header == 0) return {};
    Segments own = {reinterpret_cast<const Elf64_Phdr*>(header + __ehdr_start.e_phoff),
                    __ehdr_start.e_phnum, 0};
    for (const Elf64_Phdr& each : own) {
      if (each.p_type == PT_LOAD && each.p_offset == 0) own.base = header - each.p_vaddr;
    }
    return own;
  }

  // This may use vector registers.
  static Segments ofExecutable() {
    const SymbolTable libc = SymbolTable::ofLibc();
    Segments found = ofOwnFile();
    if (libc.libcKind() == LibcKind::kMusl) {
      // The kernel's vector is the loader's where that was run as a command. musl takes no lock for
      // the first file.
      const auto take = [](dl_phdr_info* file, size_t, void* to) {
        return *static_cast<Segments*>(to) = {file->dlpi_phdr, file->dlpi_phnum, file->dlpi_addr},
               1;
      };
      libc.find<decltype(&::dl_iterate_phdr)>("dl_iterate_phdr")(take, &found);
    } else if (const auto getauxval = libc.find<uintptr_t (*)(uintptr_t)>("getauxval")) {
      found = {reinterpret_cast<const Elf64_Phdr*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM),
               SymbolTable::firstFile()->l_addr};
    }
    return found;
  }
};

}  // namespace pathprof::rt
