// The stub, which the pass puts in every unit and the linker keeps once (see abi.h).
//
// It looks for the runtime in the executable, then as a shared library, and last in its own
// library. The last two are done only from a constructor: at a function's entry, dlopen could wait
// for a lock that the caller holds.
#include <asm/prctl.h>
#include <dlfcn.h>
#include <elf.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "runtime/abi/abi.h"
#include "runtime/arch/trampolines.h"
#include "runtime/base/lock_free.h"
#include "runtime/base/text.h"
#include "runtime/system/symbol_table.h"
#include "runtime/system/system.h"

extern "C" [[gnu::weak, gnu::visibility("hidden")]] const pathprof::abi::Runtime __pathprof_runtime;
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;

#define PATHPROF_EXPORT(name) asm(PATHPROF_STUB(name)) __attribute__((used))

namespace pathprof::rt {

void construct(abi::Unit* unit, const char* shared_runtime) PATHPROF_EXPORT("construct");
uintptr_t hook(abi::Hook hook, abi::Callee* callee, uintptr_t first, uintptr_t second,
               uintptr_t third, uintptr_t fourth) PATHPROF_EXPORT("hook");
void beginResolver() PATHPROF_EXPORT("begin_resolver");
void endResolver() PATHPROF_EXPORT("end_resolver");

// The functions behind the trampolines.
uintptr_t findCounters(abi::Unit*, uint64_t, uintptr_t) PATHPROF_EXPORT("do_find_counters");
void countKeyed(abi::KeyedEntry*, uint64_t, abi::KeyedTable, uint64_t)
    PATHPROF_EXPORT("do_count_keyed");
abi::Node* enter(const abi::Body*, uintptr_t) PATHPROF_EXPORT("do_enter");
void enterFrame(abi::Frame*) PATHPROF_EXPORT("do_enter_frame");
void leaveFrame(abi::Frame*) PATHPROF_EXPORT("do_leave_frame");
void enterLibrary(abi::Site*) PATHPROF_EXPORT("do_enter_library");
void leaveLibrary(abi::Site*) PATHPROF_EXPORT("do_leave_library");
abi::Site* enterTarget(abi::Site*, uintptr_t) PATHPROF_EXPORT("do_enter_target");
void land(abi::Frame*) PATHPROF_EXPORT("do_land");

namespace {

const abi::Runtime* runtime;
bool has_searched;
bool has_complained;
unsigned resolvers_running;

// The ThreadHead of spare nodes, which only takes their stores to the cursor.
struct {
  abi::Site* cursor;
  const uint64_t* tick;
} spare_head;
const uint64_t spare_tick = 0;

// Stands in for the thread's control block before a static program has one.
uintptr_t early_thread_block[8];

// This tries every word, as mold puts notes of different alignments in one segment.
const abi::Runtime* runtimeInNotes(const char* notes, size_t size) {
  constexpr size_t kHeadSize = sizeof(Elf64_Nhdr) + roundUp(sizeof abi::kNoteName, 4);
  for (const char* at = notes; at + kHeadSize + sizeof(int32_t) <= notes + size; at += 4) {
    const auto* note = reinterpret_cast<const Elf64_Nhdr*>(at);
    if (note->n_namesz == sizeof abi::kNoteName && equal(at + sizeof *note, abi::kNoteName)) {
      const int32_t offset = *reinterpret_cast<const int32_t*>(at + kHeadSize);
      return reinterpret_cast<const abi::Runtime*>(at + kHeadSize + offset);
    }
  }
  return nullptr;
}

// Where there is none, gold gives the symbol the address at which the file was loaded.
const abi::Runtime* ownRuntime() {
  const void* volatile address = &__pathprof_runtime;
  return address != &__ehdr_start ? static_cast<const abi::Runtime*>(address) : nullptr;
}

const abi::Runtime* runtimeInExecutable() {
  const auto getauxval = SymbolTable::ofLibc().find<decltype(&::getauxval)>("getauxval");
  if (getauxval == nullptr) return ownRuntime();
  uintptr_t address = 0, count = 0, base = 0;
  keepingVectorRegisters([&] { address = getauxval(AT_PHDR), count = getauxval(AT_PHNUM); });
  const auto own_file = reinterpret_cast<uintptr_t>(&__ehdr_start);
  if (own_file == 0 || own_file + __ehdr_start.e_phoff == address) return ownRuntime();
  const auto* segments = reinterpret_cast<const Elf64_Phdr*>(address);
  for (const Elf64_Phdr* segment = segments; segment != segments + count; segment++) {
    if (segment->p_type == PT_PHDR) base = address - segment->p_vaddr;
    // A static executable may lack PT_PHDR, but its runtime is found without the note.
    if (segment->p_type != PT_NOTE || segments->p_type != PT_PHDR) continue;
    const auto* notes = reinterpret_cast<const char*>(base + segment->p_vaddr);
    if (const auto* found = runtimeInNotes(notes, segment->p_memsz)) return found;
  }
  return nullptr;
}

const abi::Runtime* openRuntime(const SymbolTable& libc, const char* path) {
  const auto getauxval = libc.find<decltype(&::getauxval)>("getauxval");
  const auto open = libc.find<decltype(&::dlopen)>("dlopen");
  const auto dlsym = libc.find<decltype(&::dlsym)>("dlsym");
  const auto dladdr = libc.find<decltype(&::dladdr)>("dladdr");
  constexpr int kFlags = RTLD_NOW | RTLD_NODELETE;
  // A copy that is already loaded has this name, wherever it came from.
  void* library = open("libpathprof-rt.so", kFlags | RTLD_NOLOAD);
  if (library == nullptr && getauxval(AT_SECURE) == 0) library = open(path, kFlags);
  if (library == nullptr) library = open("libpathprof-rt.so", kFlags);
  void* get = library != nullptr ? dlsym(library, "__pathprof_shared_runtime") : nullptr;
  if (get != nullptr) return reinterpret_cast<const abi::Runtime* (*)()>(get)();
  // A library with a runtime of its own must then stay loaded, as the exit handlers are in it.
  Dl_info own;
  const bool has_own = ownRuntime() != nullptr && dladdr(ownRuntime(), &own) != 0;
  return has_own && open(own.dli_fname, kFlags | RTLD_NOLOAD) != nullptr ? ownRuntime() : nullptr;
}

const abi::Runtime* sharedRuntime(const char* path) {
  const SymbolTable libc = SymbolTable::ofLibc();
  if (libc.find("dlopen") == nullptr) return nullptr;
  int& error = *libc.find<int* (*)()>("__errno_location")();
  const int saved = error;
  const abi::Runtime* found = openRuntime(libc, path);
  error = saved;
  return found;
}

void complain(const abi::Unit& unit, const char* why) {
  if (exchange(has_complained, true)) return;
  Text<400> line;
  line << "pathprof: not profiling " << unit.source << why;
  sys(SYS_write, 2, line.string(), line.size());
}

void adopt(const abi::Runtime* found, const abi::Unit& unit) {
  if (found == nullptr) return;
  if (found->version == PATHPROF_ABI_VERSION) return store(runtime, found);
  complain(unit, ": it was built with another version of pathprof than the runtime; rebuild it\n");
}

[[gnu::noinline]] bool attach(abi::Unit& unit) {
  if (!load(has_searched)) {
    adopt(runtimeInExecutable(), unit);
    store(has_searched, true);
  }
  const abi::Runtime* found = load(runtime);
  return found != nullptr && found->attach(&unit, found != &__pathprof_runtime);
}

// Until libc has set `environ`, neither it nor the thread's storage can be relied on.
bool isAttached(abi::Unit& unit) {
  if (load(unit.counters_offset) != 0) return true;
  return load(resolvers_running) == 0 && __environ != nullptr && attach(unit);
}

abi::Node* spareNode(abi::Unit& unit) {
  unit.spare_node->counters = reinterpret_cast<uintptr_t>(unit.spare_counters) + abi::kCountersTag;
  spare_head.tick = &spare_tick;
  unit.spare_node->thread = reinterpret_cast<abi::ThreadHead*>(&spare_head);
  return unit.spare_node;
}

}  // namespace

void construct(abi::Unit* unit, const char* shared_runtime) {
  if (load(unit->counters_offset) == 0 && !attach(*unit) && runtime == nullptr && !has_complained) {
    adopt(sharedRuntime(shared_runtime), *unit);
    if (!attach(*unit)) {
      complain(*unit,
               ": main is not instrumented and libpathprof-rt.so cannot be loaded; put it on the "
               "library path, or link with -u __pathprof_runtime libpathprof-rt.a\n");
    }
  }
  if (load(unit->counters_offset) != 0) runtime->start(unit);
}

uintptr_t hook(abi::Hook hook, abi::Callee* callee, uintptr_t first, uintptr_t second,
               uintptr_t third, uintptr_t fourth) {
  if (const abi::Runtime* found = load(runtime))
    return found->hook(hook, callee, first, second, third, fourth);
  return abi::neutralAnswer(hook, first);
}

// An ifunc resolver runs while the loader is still relocating, and in a static program before there
// is a thread pointer.
void beginResolver() {
  uintptr_t thread_pointer = 1;
  fetchAdd(resolvers_running, 1);
  sys(SYS_arch_prctl, ARCH_GET_FS, &thread_pointer);
  if (thread_pointer != 0) return;
  early_thread_block[0] = early_thread_block[1] = reinterpret_cast<uintptr_t>(early_thread_block);
  sys(SYS_arch_prctl, ARCH_SET_FS, early_thread_block);
}

void endResolver() { fetchAdd(resolvers_running, -1); }

uintptr_t findCounters(abi::Unit* unit, uint64_t name_hash, uintptr_t self) {
  const uintptr_t counters = isAttached(*unit) ? runtime->find_counters(unit, name_hash, self) : 0;
  return counters != 0 ? counters : spareNode(*unit)->counters;
}

void countKeyed(abi::KeyedEntry* entry, uint64_t key, abi::KeyedTable table, uint64_t name_hash) {
  if (runtime != nullptr) runtime->count_keyed(entry, key, table, name_hash);
}

abi::Node* enter(const abi::Body* body, uintptr_t self) {
  auto& unit = *reinterpret_cast<abi::Unit*>(reinterpret_cast<uintptr_t>(body) + body->unit);
  if (abi::Node* node = isAttached(unit) ? runtime->enter(&unit, body, self) : nullptr) return node;
  if (body->spare_counter != abi::kNoCounter) increment(unit.spare_counters[body->spare_counter]);
  return spareNode(unit);
}

void enterFrame(abi::Frame* frame) {
  if (runtime != nullptr) runtime->enter_frame(frame);
}

void leaveFrame(abi::Frame* frame) {
  if (runtime != nullptr) runtime->leave_frame(frame);
}

// Only the runtime gives a site a library frame or targets, so a spare node's have none.
void enterLibrary(abi::Site* site) {
  if (site->library != nullptr) runtime->enter_library(site);
}

void leaveLibrary(abi::Site* site) {
  if (site->library != nullptr) runtime->leave_library(site);
}

abi::Site* enterTarget(abi::Site* site, uintptr_t address) {
  return site->targets != nullptr ? runtime->enter_target(site, address) : site;
}

void land(abi::Frame* frame) {
  if (runtime != nullptr) runtime->land(frame);
}

}  // namespace pathprof::rt

PATHPROF_TRAMPOLINE(PATHPROF_STUB("find_counters"), PATHPROF_STUB("do_find_counters"), 128);
PATHPROF_TRAMPOLINE(PATHPROF_STUB("enter"), PATHPROF_STUB("do_enter"), 128);
PATHPROF_TRAMPOLINE(PATHPROF_STUB("enter_frame"), PATHPROF_STUB("do_enter_frame"), 128);
PATHPROF_TRAMPOLINE(PATHPROF_STUB("leave_frame"), PATHPROF_STUB("do_leave_frame"), 128);
PATHPROF_TRAMPOLINE(PATHPROF_STUB("land"), PATHPROF_STUB("do_land"), 128);

// These have fast paths.
PATHPROF_COUNT_KEYED(PATHPROF_STUB("count_keyed"), PATHPROF_STUB("count_keyed_slowly"));
PATHPROF_ENTER_LIBRARY(PATHPROF_STUB("enter_library"), PATHPROF_STUB("enter_library_slowly"));
PATHPROF_LEAVE_LIBRARY(PATHPROF_STUB("leave_library"), PATHPROF_STUB("leave_library_slowly"));
PATHPROF_ENTER_TARGET(PATHPROF_STUB("enter_target"), PATHPROF_STUB("enter_target_slowly"));
PATHPROF_TRAMPOLINE(PATHPROF_STUB("count_keyed_slowly"), PATHPROF_STUB("do_count_keyed"), 128);
PATHPROF_TRAMPOLINE(PATHPROF_STUB("enter_library_slowly"), PATHPROF_STUB("do_enter_library"), 0);
PATHPROF_TRAMPOLINE(PATHPROF_STUB("leave_library_slowly"), PATHPROF_STUB("do_leave_library"), 0);
PATHPROF_TRAMPOLINE(PATHPROF_STUB("enter_target_slowly"), PATHPROF_STUB("do_enter_target"), 0);
