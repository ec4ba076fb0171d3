#include "runtime/system/dynamic_symbols.h"

#include "runtime/arch/machine.h"
#include "runtime/system/libc.h"
#include "runtime/system/mapped_files.h"
#include "runtime/system/symbol_table.h"

namespace pathprof::rt {
namespace {

// The lowest is the name that people know: `puts`, not `_IO_puts`, and `strchr`, not `index`.
size_t rankOfAlias(const char* name, const Elf64_Sym& symbol) {
  const bool weak = ELF64_ST_BIND(symbol.st_info) == STB_WEAK;
  return (size_t{name[0] == '_'} << 33) + (size_t{weak} << 32) + length(name);
}

// musl names the executable, and glibc does not.
const char* pathOf(const link_map& file) { return file.l_prev != nullptr ? file.l_name : ""; }

const link_map* fileAt(uintptr_t address) {
  MappedFile file;
  return findFileAt(address, file) ? file.map : nullptr;
}

// Whether no file between the executable and the C library defines `name`.
bool comesFromLibc(const link_map& executable, const char* name) {
  for (const link_map* file = executable.l_next; file != nullptr; file = file->l_next) {
    const SymbolTable symbols(*file);
    if (symbols.isLibc()) return true;
    if (symbols.isLibcPart()) continue;
    bool defines = false;
    symbols.each(STT_FUNC, [&](const char* each, uintptr_t, const Elf64_Sym&) {
      defines |= equal(each, name);
    });
    if (defines) break;
  }
  return false;
}

// A sanitizer stands in for the C library's functions, and exports each under a second name.
bool isInterceptor(const SymbolTable& symbols, const abi::Callee& callee) {
  Text<64> alias;
  alias << "__interceptor_trampoline_" << callee.name;
  return symbols.find(alias.string()) == callee.address;
}

}  // namespace

uintptr_t findInVdso(const char* name) {
  const uintptr_t base = libc.getauxval(AT_SYSINFO_EHDR);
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
  MappedFile file;
  if (!findFileAt(address, file)) return 0;
  uint64_t hash = ~file.base;
  for (const char* at = file.path; *at != '\0'; at++) hash = (hash ^ *at) * 0x100000001b3;
  return hash;
}

const char* pathOfFileAt(uintptr_t address) {
  MappedFile file;
  return findFileAt(address, file) ? file.path : "";
}

// The loader looks in the files in this order, but never in the kernel's.
void eachImportOfFileAt(uintptr_t address, void (*visit)(const char* name, const char* path)) {
  const link_map* own = fileAt(address);
  if (own == nullptr) return;
  const SymbolTable imports(*own);
  const uintptr_t vdso = libc.getauxval(AT_SYSINFO_EHDR);
  const link_map* file = own;
  while (file->l_prev != nullptr) file = file->l_prev;
  for (; file != nullptr; file = file->l_next) {
    if (file == own || (vdso != 0 && file->l_addr == vdso)) continue;
    const SymbolTable exports(*file);
    imports.findImport([&](const char* name, const Elf64_Sym& symbol) {
      const bool may_be_function = ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT;
      if (may_be_function && exports.find(name) != nullptr) visit(name, pathOf(*file));
      return false;
    });
  }
}

abi::Callee::Kind identifyCallee(const abi::Callee& callee) {
  using Kind = abi::Callee::Kind;
  if (callee.address == libc.clone) return Kind::kLibc;
  const auto address = reinterpret_cast<uintptr_t>(callee.address);
  const link_map* file = fileAt(address);
  if (file == nullptr || !SymbolTable::ofLibc().isLibc()) return Kind::kUnsure;
  const SymbolTable symbols(*file);
  if (symbols.isLibc() || symbols.isLibcPart() || isInterceptor(symbols, callee))
    return Kind::kLibc;
  if (const Elf64_Sym* import = symbols.imported(callee.name)) {
    // A position-dependent executable may use its PLT's entry as the function's address. Any other
    // address is a wrapper's.
    const bool is_entry = file->l_addr + import->st_value == address;
    return is_entry && comesFromLibc(*file, callee.name) ? Kind::kLibc : Kind::kUnsure;
  }
  return symbols.imports("dlsym") || symbols.imports("dlvsym") ? Kind::kUnsure : Kind::kOwn;
}

const char* nameAddress(uintptr_t address, Text<128>& place) {
  MappedFile found;
  if (!findFileAt(address, found)) return "";
  const SymbolTable symbols = found.map != nullptr ? SymbolTable(*found.map) : SymbolTable();
  const char* best = nullptr;
  size_t best_rank = ~size_t{0};
  const auto consider = [&](const char* name, uintptr_t start, const Elf64_Sym& symbol) {
    if (start != address || rankOfAlias(name, symbol) >= best_rank) return;
    best = name, best_rank = rankOfAlias(name, symbol);
  };
  symbols.each(STT_FUNC, consider);
  // Of strlen or sin, only the function that chooses a version is exported. glibc's have no
  // effects.
  const char* file = *found.path == '\0' ? "program" : baseName(found.path);
  if (best == nullptr && (equal(file, "libc.so.6") || equal(file, "libm.so.6"))) {
    symbols.each(STT_GNU_IFUNC, [&](const char* name, uintptr_t choose, const Elf64_Sym& symbol) {
      consider(name, resolveIfunc(choose), symbol);
    });
  }
  if (best != nullptr) return best;
  (place << file << "+0x").number(address - found.base, 16);
  return place.string();
}

}  // namespace pathprof::rt
