// pathprof-embed OBJECT [GROUP] prints assembly that makes the object again, and can stand
// among the code of any other unit. With GROUP, the code and data go into that COMDAT group,
// and no symbol is exported. A function called __start_NAME, in the section .text.__start_NAME, is
// put in a section called NAME, for the linker to define that symbol (see PATHPROF_STUB).
//
// It is nearly all bytes, which assemble several times as fast as instructions and their labels.
#include <map>
#include <string>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

namespace {

using namespace llvm;
using namespace llvm::ELF;
using Object = object::ELF64LEFile;

constexpr StringLiteral kStart = "__start_";

template <typename T>
T check(Expected<T> result) {
  return ExitOnError("pathprof-embed: ")(std::move(result));
}

void fail(const Twine& why) { check<int>(createStringError(inconvertibleErrorCode(), why)); }

// Text that stands at an offset in a section, in place of that many bytes.
struct Insertion {
  std::string text;
  uint64_t bytes = 0;
};

class Printer {
 public:
  Printer(StringRef bytes, StringRef group)
      : object_(check(Object::create(bytes))),
        sections_(check(object_.sections())),
        table_(*find_if(sections_, [](const auto& each) { return each.sh_type == SHT_SYMTAB; })),
        symbols_(check(object_.symbols(&table_))),
        prefix_((".Lpathprof_" + group + "_").str()),
        group_(group),
        insertions_(sections_.size()) {}

  void run() {
    // Link-time optimisation joins the assembly of all units, so it guards against its copies.
    outs() << formatv(".ifndef {0}present\n.set {0}present, 1\n", prefix_);
    for (const Object::Elf_Sym& symbol : symbols_) addSymbol(symbol);
    for (const Object::Elf_Shdr& section : sections_) {
      if (section.sh_type != SHT_RELA) continue;
      for (const auto& each : check(object_.relas(section))) addRelocation(section.sh_info, each);
    }
    for (const auto [index, section] : enumerate(sections_)) {
      // Which kinds of protection an object has is for the unit's own code to say.
      if ((section.sh_flags & SHF_ALLOC) != 0 && nameOf(section) != ".note.gnu.property") {
        printSection(index);
      }
    }
    outs() << ".endif\n";
  }

 private:
  bool isForAArch64() const { return object_.getHeader().e_machine == EM_AARCH64; }

  StringRef nameOf(const Object::Elf_Shdr& section) const {
    return check(object_.getSectionName(section));
  }

  // From the C library or the loader.
  static bool isBorrowed(const Object::Elf_Sym& symbol) {
    return !symbol.isDefined() && symbol.getVisibility() == STV_DEFAULT;
  }

  // The stub shares headers with the runtime, and may stand beside it.
  std::string nameOf(const Object::Elf_Sym& symbol) const {
    if (symbol.getType() == STT_SECTION) return prefix_ + std::to_string(symbol.st_shndx);
    const StringRef name = check(symbol.getName(check(object_.getStringTableForSymtab(table_))));
    if (name.starts_with(".L")) return prefix_ + name.drop_front(2).str();
    if (!symbol.isDefined()) return isBorrowed(symbol) ? prefix_ + name.str() : name.str();
    if (group_.empty())
      return name.str() + (name == "memcpy" || name == "memset" ? ".pathprof" : "");
    return name.starts_with(kStart) ? "__" + name.substr(kStart.size()).str()
                                    : name.str() + ".stub";
  }

  void addSymbol(const Object::Elf_Sym& symbol) {
    if (symbol.st_name == 0 || symbol.getType() == STT_FILE) return;
    const std::string name = nameOf(symbol);
    if (name.starts_with("$")) return;  // It tells code from data, and the assembler makes its own.
    if (!symbol.isDefined() && symbol.getBinding() != STB_WEAK) {
      fail("a link could fail for want of " + name + ", so it must be weak");
    }
    if (isBorrowed(symbol)) {
      // A .weak would weaken the unit's own references to that name too.
      outs() << formatv(".weakref {0}, {1}\n", name, StringRef(name).drop_front(prefix_.size()));
      return;
    }
    if (!symbol.isDefined() || group_.empty()) {
      // What it defines is weak, as several units of one program may have a copy.
      if (symbol.isExternal()) outs() << ".weak " << name << "\n";
      if (symbol.getVisibility() == STV_HIDDEN) outs() << ".hidden " << name << "\n";
    }
    if (!symbol.isDefined()) return;
    std::string text = formatv(".type {0},@{1}\n{0}:\n", name,
                               symbol.getType() == STT_FUNC ? "function" : "object");
    text += formatv(".size {0},{1}\n", name, uint64_t{symbol.st_size});
    insertions_[symbol.st_shndx].emplace(symbol.st_value, Insertion{text});
  }

  // Linkers want the relocations of .eh_frame in order, which .reloc does not promise.
  void addRelocation(size_t section, const Object::Elf_Rela& relocation) {
    const uint32_t type = relocation.getType(false);
    const std::string target = formatv("{0}+({1})", nameOf(symbols_[relocation.getSymbol(false)]),
                                       int64_t{relocation.r_addend});
    const StringRef kind = object_.getRelocationTypeName(type);
    Insertion insertion = {formatv(".reloc ., {0}, {1}\n", kind, target)};
    if (kind == "R_X86_64_PC32" || kind == "R_AARCH64_PREL32") {
      insertion = {".long " + target + "-.\n", 4};
    } else if (kind == "R_X86_64_64" || kind == "R_AARCH64_ABS64") {
      insertion = {".quad " + target + "\n", 8};
    } else if ((sections_[section].sh_flags & SHF_EXECINSTR) == 0) {
      fail("the size of a relocation " + kind + " is not known");
    }
    insertions_[section].emplace(relocation.r_offset, insertion);
  }

  std::string headOf(const Object::Elf_Shdr& section) const {
    const std::map<uint32_t, std::string> types = {{SHT_PROGBITS, "progbits"},
                                                   {SHT_NOBITS, "nobits"},
                                                   {SHT_NOTE, "note"},
                                                   {SHT_FINI_ARRAY, "fini_array"},
                                                   {SHT_X86_64_UNWIND, "unwind"}};
    std::string name = nameOf(section).str();
    // Its parts are found by offsets from its start, so the linker must not merge them.
    if ((section.sh_flags & SHF_MERGE) != 0) name = ".rodata";
    std::string flags = "a";
    if ((section.sh_flags & SHF_WRITE) != 0) flags += "w";
    if ((section.sh_flags & SHF_EXECINSTR) != 0) flags += "x";
    if ((section.sh_flags & SHF_TLS) != 0) flags += "T";
    if (!types.contains(section.sh_type)) fail("the section " + name + " is of an unknown type");
    const std::string& type = types.at(section.sh_type);
    if (group_.empty() || name == ".eh_frame")
      return formatv("{0},\"{1}\",@{2}", name, flags, type);
    // A reference to its __start_ symbol does not save a section from every linker's collector.
    if (StringRef entry = name; entry.consume_front(".text.") && entry.consume_front(kStart)) {
      return formatv("{0},\"{1}RG\",@{2},{3},comdat\n.hidden {4}{0}", entry, flags, type, group_,
                     kStart);
    }
    return formatv("{0}.{3},\"{1}G\",@{2},{3},comdat", name, flags, type, group_);
  }

  void printSection(size_t index) const {
    const Object::Elf_Shdr& section = sections_[index];
    outs() << formatv(".pushsection {0}\n.balign {1}\n{2}{3}:\n", headOf(section),
                      uint64_t{section.sh_addralign}, prefix_, index);
    uint64_t done = 0;
    for (const auto& [offset, insertion] : insertions_[index]) {
      printBytes(section, done, offset);
      outs() << insertion.text;
      done = offset + insertion.bytes;
    }
    printBytes(section, done, section.sh_size);
    outs() << ".popsection\n";
  }

  void printBytes(const Object::Elf_Shdr& section, uint64_t from, uint64_t to) const {
    if (from == to) return;
    if (section.sh_type == SHT_NOBITS) {
      outs() << ".zero " << to - from << "\n";
      return;
    }
    const StringRef bytes = toStringRef(check(object_.getSectionContents(section))).slice(from, to);
    // As data, debuggers would not disassemble it, nor linkers mend it for a processor's errata.
    if (isForAArch64() && (section.sh_flags & SHF_EXECINSTR) != 0) {
      for (size_t at = 0; at < bytes.size(); at += 4) {
        outs() << (at == 0 ? ".inst " : ",") << support::endian::read32le(bytes.data() + at);
      }
      outs() << "\n";
      return;
    }
    outs() << ".ascii \"";
    outs().write_escaped(bytes);
    outs() << "\"\n";
  }

  const Object object_;
  const Object::Elf_Shdr_Range sections_;
  const Object::Elf_Shdr& table_;
  const Object::Elf_Sym_Range symbols_;
  const std::string prefix_;
  const std::string group_;
  std::vector<std::multimap<uint64_t, Insertion>> insertions_;  // For each section.
};

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return errs() << "usage: pathprof-embed OBJECT [GROUP]\n", 2;
  const auto file = check(errorOrToExpected(MemoryBuffer::getFile(argv[1])));
  Printer(file->getBuffer(), argc > 2 ? argv[2] : "").run();
}
