// The stub, which the pass puts in every unit and the linker keeps once (see abi.h).
//
// It looks for the runtime in the executable, then as a shared library, and last in its own
// library. The last two are done only from a constructor: at a function's entry, dlopen could wait
// for a lock that the caller holds. The exception is a program with a _start of its own, whose
// constructors never run. The first entry to each of its units stands in for one.
#include <dlfcn.h>
#include <elf.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "runtime/abi/abi.h"
#include "runtime/arch/trampolines.h"
#include "runtime/base/lock_free.h"
#include "runtime/base/round_up.h"
#include "runtime/base/text.h"
#include "runtime/system/memory_functions.h"
#include "runtime/system/segments.h"
#include "runtime/system/symbol_table.h"
#include "runtime/system/system_call.h"

// A library of nothing but data may be linked without the C library.
#pragma weak __environ

extern "C" [[gnu::weak, gnu::visibility("hidden")]] const pathprof::abi::Runtime __pathprof_runtime;

#define PATHPROF_EXPORT(name) \
  asm(PATHPROF_STUB(name)) __attribute__((used, section(".text." PATHPROF_STUB(name))))

// For what only the trampolines call.
#define PATHPROF_NAME(name) "__pathprof_" name
#define PATHPROF_INNER(name) asm(PATHPROF_NAME(name)) __attribute__((used))

namespace pathprof::rt {

void construct(abi::Unit* unit) PATHPROF_EXPORT("construct");
uintptr_t hook(abi::Hook hook, abi::Callee* callee, uintptr_t first, uintptr_t second,
               uintptr_t third, uintptr_t fourth) PATHPROF_EXPORT("hook");
void beginResolver() PATHPROF_EXPORT("begin_resolver");
void endResolver() PATHPROF_EXPORT("end_resolver");

// The functions behind the trampolines.
uintptr_t findCounters(abi::Unit*, uint64_t, uintptr_t) PATHPROF_INNER("do_find_counters");
void countKeyed(abi::KeyedEntry*, uint64_t, abi::KeyedTable, uint64_t)
    PATHPROF_INNER("do_count_keyed");
abi::Node* enter(const abi::Body*, uintptr_t) PATHPROF_INNER("do_enter");
void enterFrame(abi::Frame*) PATHPROF_INNER("do_enter_frame");
void leaveFrame(abi::Frame*) PATHPROF_INNER("do_leave_frame");
void enterLibrary(abi::Site*) PATHPROF_INNER("do_enter_library");
void leaveLibrary(abi::Site*) PATHPROF_INNER("do_leave_library");
abi::Site* enterTarget(abi::Site*, uintptr_t) PATHPROF_INNER("do_enter_target");
void enterLock(abi::LockSite*, const void*, abi::LockUse) PATHPROF_INNER("do_enter_lock");
void land(abi::Frame*) PATHPROF_INNER("do_land");
uintptr_t light(uintptr_t, uintptr_t, uintptr_t, uintptr_t) PATHPROF_INNER("do_light");

namespace {

bool hasLibcStarted() { return &__environ != nullptr && __environ != nullptr; }

const abi::Runtime* runtime;
bool has_searched;
bool has_complained;
bool has_constructed;
bool lacks_constructors;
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

struct Executable {
  Segments segments;
  bool is_own;  // This stub is part of it.
};

Executable findExecutable() {
  const Segments own = Segments::ofOwnFile();
  Segments found = own;
  if (const auto getauxval = SymbolTable::ofLibc().find<decltype(&::getauxval)>("getauxval")) {
    learnProcessor(getauxval);
    keepingVectorRegisters([&] { found = Segments::ofExecutable(); });
  }
  return {found, own.first == nullptr || own.first == found.first};
}

// Its own symbol may have been made local, so the note serves the executable too.
const abi::Runtime* runtimeIn(const Executable& executable) {
  if (executable.is_own && ownRuntime() != nullptr) return ownRuntime();
  for (const Elf64_Phdr& segment : executable.segments) {
    if (segment.p_type != PT_NOTE) continue;
    const auto* notes = reinterpret_cast<const char*>(executable.segments.base + segment.p_vaddr);
    if (const auto* found = runtimeInNotes(notes, segment.p_memsz)) return found;
  }
  return nullptr;
}

const abi::Runtime* runtimeOf(const link_map* library) {
  if (library == nullptr) return nullptr;
  const auto get =
      SymbolTable(*library).find<const abi::Runtime* (*)()>("__pathprof_shared_runtime");
  return get != nullptr ? get() : nullptr;
}

// glibc's handles are the loader's entries. Before 2.34 its dlopen is in libdl, which the program
// may not have, and the C library has one for its own use.
const link_map* openLibrary(const SymbolTable& libc, const char* path, int flags) {
  using Open = const link_map* (*)(const char*, int);
  constexpr unsigned kAsDlopen = 0x80000000;
  flags |= RTLD_NOW | RTLD_NODELETE;
  if (const auto open = libc.find<Open>("dlopen")) return open(path, flags);
  return libc.find<Open>("__libc_dlopen_mode")(path, static_cast<int>(flags | kAsDlopen));
}

const abi::Runtime* openRuntime(const SymbolTable& libc, const char* path) {
  const auto getauxval = libc.find<decltype(&::getauxval)>("getauxval");
  if (getauxval == nullptr) return nullptr;
  // A copy that is already loaded has this name, wherever it came from.
  const link_map* library = openLibrary(libc, "libpathprof-rt.so", RTLD_NOLOAD);
  if (library == nullptr && getauxval(AT_SECURE) == 0) library = openLibrary(libc, path, 0);
  if (library == nullptr) library = openLibrary(libc, "libpathprof-rt.so", 0);
  if (const abi::Runtime* found = runtimeOf(library)) return found;
  if (ownRuntime() == nullptr) return nullptr;
  // A library with a runtime of its own must then stay loaded, as the exit handlers are in it.
  const link_map* own = SymbolTable::firstFile();
  while (own != nullptr && own->l_ld != _DYNAMIC) own = own->l_next;
  return own != nullptr && openLibrary(libc, own->l_name, RTLD_NOLOAD) != nullptr ? ownRuntime()
                                                                                  : nullptr;
}

// The probes need the runtime's thread-local words at a fixed place, which musl gives only to files
// that are loaded at the start. It never unloads one.
const abi::Runtime* loadedRuntime() {
  for (const link_map* file = SymbolTable::firstFile(); file != nullptr; file = file->l_next) {
    if (const abi::Runtime* found = runtimeOf(file)) return found;
  }
  return ownRuntime();
}

const abi::Runtime* sharedRuntime(const char* path) {
  const SymbolTable libc = SymbolTable::ofLibc();
  if (libc.libcKind() == LibcKind::kMusl) return loadedRuntime();
  if (libc.libcKind() != LibcKind::kGlibc) return nullptr;
  int& error = *libc.find<int* (*)()>("__errno_location")();
  const int saved = error;
  const abi::Runtime* found = openRuntime(libc, path);
  error = saved;
  return found;
}

void complain(const char* what, const char* why) {
  if (exchange(has_complained, true)) return;
  Text<600> line;
  line << "pathprof: not profiling " << what << why;
  systemCall(SYS_write, 2, line.string(), line.size()).make();
}

void adopt(const abi::Runtime* found, const abi::Unit& unit) {
  if (found == nullptr) return;
  if (found->version == PATHPROF_ABI_VERSION) return store(runtime, found);
  complain(unit.source,
           ": it was built with another version of pathprof than the runtime; rebuild it, and the "
           "rest of its library\n");
}

// False in a static program.
bool needsLibraries() {
  for (const Elf64_Dyn* entry = _DYNAMIC; entry != nullptr && entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_NEEDED) return true;
  }
  return false;
}

[[gnu::noinline]] bool attach(abi::Unit& unit) {
  if (!load(has_searched)) {
    const Executable executable = findExecutable();
    adopt(runtimeIn(executable), unit);
    lacks_constructors =
        !has_constructed && executable.is_own && needsLibraries() &&
        !SymbolTable(executable.segments.base, _DYNAMIC).imports("__libc_start_main");
    store(has_searched, true);
  }
  const abi::Runtime* found = load(runtime);
  return found != nullptr && found->attach(&unit, found != &__pathprof_runtime);
}

// Until libc has set `environ`, neither it nor the thread's storage can be relied on.
bool isAttached(abi::Unit& unit) {
  if (load(unit.counters_offset) != 0) return true;
  if (load(resolvers_running) != 0 || !hasLibcStarted()) return false;
  attach(unit);
  if (lacks_constructors && !has_complained) {
    // dlopen may call the program's malloc, whose entry must not come back here.
    fetchAdd(resolvers_running, 1);
    keepingVectorRegisters([&] { construct(&unit); });
    fetchAdd(resolvers_running, -1);
  }
  return load(unit.counters_offset) != 0;
}

abi::Node* spareNode(abi::Unit& unit) {
  unit.spare_node->counters = reinterpret_cast<uintptr_t>(unit.spare_counters) + abi::kCountersTag;
  spare_head.tick = &spare_tick;
  unit.spare_node->thread = reinterpret_cast<abi::ThreadHead*>(&spare_head);
  return unit.spare_node;
}

}  // namespace

void construct(abi::Unit* unit) {
  has_constructed = true;
  if (load(unit->counters_offset) == 0 && !attach(*unit) && runtime == nullptr && !has_complained) {
    adopt(sharedRuntime(unit->shared_runtime), *unit);
    attach(*unit);
    if (runtime == nullptr && SymbolTable::ofLibc().libcKind() == LibcKind::kMusl) {
      complain(
          unit->source,
          ": main is not instrumented, and musl cannot load libpathprof-rt.so late; name it in "
          "LD_PRELOAD, or link the program with -u __pathprof_runtime libpathprof-rt.a\n");
    } else if (runtime == nullptr) {
      complain(unit->source,
               ": main is not instrumented and libpathprof-rt.so cannot be loaded; put it on the "
               "library path, or link with -u __pathprof_runtime libpathprof-rt.a\n");
    }
  }
  // Even if there was no memory for the unit: the profile is to say so.
  if (runtime != nullptr) runtime->start(unit, /*destructors_run=*/!lacks_constructors);
}

uintptr_t hook(abi::Hook hook, abi::Callee* callee, uintptr_t first, uintptr_t second,
               uintptr_t third, uintptr_t fourth) {
  if (const abi::Runtime* found = load(runtime))
    return found->hook(hook, callee, first, second, third, fourth);
  if (!has_constructed && !hasLibcStarted() && load(resolvers_running) == 0) {
    complain("this program", ": it is static, and its _start does not start the C library\n");
  }
  return abi::neutralAnswer(hook, first);
}

// An ifunc resolver runs while the loader is still relocating, and in a static program before there
// is a thread pointer. So does a static program's own _start.
void beginResolver() {
  fetchAdd(resolvers_running, 1);
  if (!has_constructed && !needsLibraries()) ensureThreadPointer(early_thread_block);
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
  abi::Node* node =
      isAttached(unit) ? runtime->enter(&unit, body, self, PATHPROF_CALLER_STACK) : nullptr;
  if (node != nullptr) return node;
  if (body->spare_counter != abi::kNoCounter) increment(unit.spare_counters[body->spare_counter]);
  return spareNode(unit);
}

void enterFrame(abi::Frame* frame) {
  if (runtime != nullptr) runtime->enter_frame(frame, PATHPROF_CALLER_STACK);
}

void leaveFrame(abi::Frame* frame) {
  if (runtime != nullptr) runtime->leave_frame(frame, PATHPROF_CALLER_STACK);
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

void enterLock(abi::LockSite* site, const void* lock, abi::LockUse use) {
  if (site->site.library != nullptr) runtime->enter_lock(site, lock, use);
}

void land(abi::Frame* frame) {
  if (runtime != nullptr) runtime->land(frame, PATHPROF_CALLER_STACK);
}

uintptr_t light(uintptr_t unit_and_event, uintptr_t first, uintptr_t second, uintptr_t third) {
  abi::Unit& unit =
      *reinterpret_cast<abi::LightUnit*>(unit_and_event & ~abi::kLightEventMask)->unit;
  return isAttached(unit) ? runtime->light(unit_and_event, first, second, third) : abi::kTrips;
}

}  // namespace pathprof::rt

PATHPROF_TRAMPOLINE(PATHPROF_STUB("enter"), PATHPROF_NAME("do_enter"));
PATHPROF_TRAMPOLINE(PATHPROF_STUB("enter_frame"), PATHPROF_NAME("do_enter_frame"));
PATHPROF_TRAMPOLINE(PATHPROF_STUB("leave_frame"), PATHPROF_NAME("do_leave_frame"));
PATHPROF_TRAMPOLINE(PATHPROF_STUB("enter_lock"), PATHPROF_NAME("do_enter_lock"));
PATHPROF_TRAMPOLINE(PATHPROF_STUB("land"), PATHPROF_NAME("do_land"));
PATHPROF_TRAMPOLINE(PATHPROF_STUB("light"), PATHPROF_NAME("do_light"));

// These have fast paths.
PATHPROF_FIND_COUNTERS(PATHPROF_STUB("find_counters"), PATHPROF_NAME("find_counters_slowly"));
PATHPROF_COUNT_KEYED(PATHPROF_STUB("count_keyed"), PATHPROF_NAME("count_keyed_slowly"));
PATHPROF_POLL(PATHPROF_STUB("poll"), PATHPROF_STUB("light"));
PATHPROF_ENTER_LIBRARY(PATHPROF_STUB("enter_library"), PATHPROF_STUB("enter_library_slowly"));
PATHPROF_LEAVE_LIBRARY(PATHPROF_STUB("leave_library"), PATHPROF_STUB("leave_library_slowly"));
PATHPROF_ENTER_TARGET(PATHPROF_STUB("enter_target"), PATHPROF_STUB("enter_target_slowly"));
PATHPROF_TRAMPOLINE(PATHPROF_NAME("find_counters_slowly"), PATHPROF_NAME("do_find_counters"));
PATHPROF_TRAMPOLINE(PATHPROF_NAME("count_keyed_slowly"), PATHPROF_NAME("do_count_keyed"));
PATHPROF_TRAMPOLINE_BESIDE_CALL(PATHPROF_STUB("enter_library_slowly"),
                                PATHPROF_NAME("do_enter_library"));
PATHPROF_TRAMPOLINE_BESIDE_CALL(PATHPROF_STUB("leave_library_slowly"),
                                PATHPROF_NAME("do_leave_library"));
PATHPROF_TRAMPOLINE_BESIDE_CALL(PATHPROF_STUB("enter_target_slowly"),
                                PATHPROF_NAME("do_enter_target"));
