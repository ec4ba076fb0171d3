#include "runtime/system/variable_names.h"

#include <link.h>

#include "runtime/system/mapped_files.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

// It is read and never mapped: a mapping of a file that is then cut short raises SIGBUS.
class ElfFile {
 public:
  explicit ElfFile(const char* path) : file_(openFile(path, O_RDONLY)) {}
  ~ElfFile() {
    if (file_ >= 0) sys(SYS_close, file_);
  }
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;

  // The file at a path can have been replaced since it was loaded.
  bool beginsAs(const void* loaded) {
    if (read(&header_, sizeof header_, 0) != sizeof header_) return false;
    for (size_t i = 0; i < sizeof header_; i++) {
      if (reinterpret_cast<const char*>(&header_)[i] != static_cast<const char*>(loaded)[i])
        return false;
    }
    return true;
  }

  uint64_t name(uint64_t address, VariableName& name) const {
    Elf64_Shdr table, names;
    for (unsigned i = 0; i < header_.e_shnum && readSection(i, table); i++) {
      Elf64_Sym symbol;
      const bool has_symbols = table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM;
      if (!has_symbols || !find(table, address, symbol) || !readSection(table.sh_link, names))
        continue;
      char letters[sizeof name];
      letters[read(letters, sizeof letters - 1, names.sh_offset + symbol.st_name)] = '\0';
      name << letters;
      return address - symbol.st_value;
    }
    return 0;
  }

 private:
  size_t read(void* to, size_t size, uint64_t offset) const {
    const long got = file_ >= 0 ? sys(SYS_pread64, file_, to, size, offset) : 0;
    return got > 0 ? got : 0;
  }

  bool readSection(unsigned index, Elf64_Shdr& section) const {
    return read(&section, sizeof section, header_.e_shoff + index * sizeof section) ==
           sizeof section;
  }

  bool find(const Elf64_Shdr& table, uint64_t address, Elf64_Sym& found) const {
    Elf64_Sym symbols[512];
    for (uint64_t done = 0; done < table.sh_size; done += sizeof symbols) {
      const uint64_t left = table.sh_size - done;
      const size_t size =
          read(symbols, left < sizeof symbols ? left : sizeof symbols, table.sh_offset + done);
      if (size == 0) break;
      for (size_t i = 0; i < size / sizeof found; i++) {
        const Elf64_Sym& symbol = symbols[i];
        if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT &&
            address - symbol.st_value < symbol.st_size) {
          return found = symbol, true;
        }
      }
    }
    return false;
  }

  long file_;
  Elf64_Ehdr header_;
};

}  // namespace

uint64_t nameVariable(uintptr_t address, VariableName& name) {
  MappedFile loaded;
  if (!findFileAt(address, loaded) || loaded.header == nullptr) return 0;
  ElfFile file(*loaded.path == '\0' ? "/proc/self/exe" : loaded.path);
  return file.beginsAs(loaded.header) ? file.name(address - loaded.base, name) : 0;
}

}  // namespace pathprof::rt
