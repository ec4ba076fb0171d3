#include "runtime/system/libc.h"

#include <pthread.h>

#include "runtime/base/lock_free.h"
#include "runtime/system/mapped_files.h"
#include "runtime/system/musl.h"
#include "runtime/system/system.h"

// Each is weak, so no link can fail for it, and it takes nothing from libc.a that the program does
// not: pthread_create brings the functions for keys, and fork the one for its handlers.
//
// The linker gives a reference the version that libc.so.6 has for that name. So each is either one
// that is not exported, or very old. The exception is __pthread_key_create from glibc 2.34 on,
// which every executable needs anyway. The runtime's libraries do without it.
extern "C" {
[[gnu::weak]] void linkedAtExit() asm("__cxa_atexit");
[[gnu::weak]] void linkedAtQuickExit() asm("__cxa_at_quick_exit");
[[gnu::weak]] void linkedAtFork() asm("__register_atfork");
[[gnu::weak]] void linkedCreateKey() asm("___pthread_key_create");
[[gnu::weak]] void linkedOldCreateKey() asm("__pthread_key_create");
[[gnu::weak]] void linkedSetKey() asm("__pthread_setspecific");
[[gnu::weak]] void linkedMalloc() asm("malloc");
[[gnu::weak]] void linkedClone() asm("__clone");
[[gnu::weak]] void linkedMuslStart() asm("__init_libc");
[[gnu::weak]] extern const Elf64_auxv_t* const glibc_vector asm("_dl_auxv");
}

namespace pathprof::rt {
namespace {

constexpr unsigned kOldestGlibc = 17;  // After the "2.".

const Elf64_auxv_t* auxiliary_vector;

// The kernel puts it after the environment. But setenv moves that off the stack, and unsetenv
// leaves null pointers at its end.
const Elf64_auxv_t* findAuxiliaryVector() {
  if (&glibc_vector != nullptr) return glibc_vector;
  char** word = &__environ != nullptr ? __environ : nullptr;
  if (static_cast<void*>(word) < __builtin_frame_address(0)) {
    static Elf64_auxv_t copy[48];
    readFile("/proc/self/auxv", reinterpret_cast<char*>(copy), sizeof copy - sizeof *copy);
    return copy;
  }
  while (*word != nullptr) word++;
  while (*word == nullptr) word++;
  return reinterpret_cast<const Elf64_auxv_t*>(word);
}

unsigned long readAuxiliaryVector(unsigned long type) {
  for (const Elf64_auxv_t* entry = auxiliary_vector; entry->a_type != AT_NULL; entry++) {
    if (entry->a_type == type) return entry->a_un.a_val;
  }
  return type == AT_SECURE ? 1 : 0;
}

template <typename Pointer>
void take(Pointer& place, const SymbolTable& shared, const char* name, void (*linked)()) {
  place = shared.find<Pointer>(name);
  if (place == nullptr) place = reinterpret_cast<Pointer>(linked);
}

struct Keys {
  int (*create)(pthread_key_t* key, void (*destroy)(void*));
  int (*set)(pthread_key_t key, const void* value);
};

// Before glibc 2.34 they are in libpthread, which may come late, with a library that is opened.
Keys findKeys() {
  SymbolTable shared = SymbolTable::ofLibc();
  if (shared.find("pthread_key_create") == nullptr) shared = symbolsOfLibpthread();
  Keys keys;
  take(keys.create, shared, "pthread_key_create",
       linkedCreateKey != nullptr ? linkedCreateKey : linkedOldCreateKey);
  take(keys.set, shared, "pthread_setspecific", linkedSetKey);
  return keys;
}

}  // namespace

void findLibc() {
  const SymbolTable shared = SymbolTable::ofLibc();
  libc.kind = shared.libcKind();
  if (&glibc_vector != nullptr) libc.kind = LibcKind::kGlibc;
  if (linkedMuslStart != nullptr) libc.kind = LibcKind::kMusl;

  libc.getauxval = shared.find<decltype(libc.getauxval)>("getauxval");
  if (libc.getauxval == nullptr) {
    auxiliary_vector = findAuxiliaryVector();
    libc.getauxval = readAuxiliaryVector;
  }
  libc.malloc = reinterpret_cast<decltype(libc.malloc)>(linkedMalloc);
  take(libc.clone, shared, "clone", linkedClone);
  if (libc.kind == LibcKind::kMusl) return adaptToMusl(libc);
  take(libc.at_exit, shared, "__cxa_atexit", linkedAtExit);
  take(libc.at_quick_exit, shared, "__cxa_at_quick_exit", linkedAtQuickExit);
  take(libc.at_fork, shared, "__register_atfork", linkedAtFork);
  take(libc.find_object, shared, "_dl_find_object", nullptr);
}

bool isLibcSupported() {
  if (libc.kind == LibcKind::kNone || libc.at_exit == nullptr) return false;
  const auto version = SymbolTable::ofLibc().find<const char* (*)()>("gnu_get_libc_version");
  const char* digit = version != nullptr ? after(version(), "2.") : nullptr;
  if (digit == nullptr) return true;
  unsigned minor = 0;
  for (; *digit >= '0' && *digit <= '9'; digit++) minor = minor * 10 + (*digit - '0');
  return minor >= kOldestGlibc;
}

// The first call makes the key. The lowest keys need no memory in a new thread, and the first call
// comes before the program has made any.
void callAtThreadEnd(void (*handler)(void*)) {
  if (pushLastCleanup(handler)) return;
  static decltype(Keys::set) set;
  static uint64_t key_plus_one;
  if (load(key_plus_one) == 0) {
    const Keys keys = findKeys();
    pthread_key_t key;
    if (keys.create == nullptr || keys.set == nullptr || keys.create(&key, handler) != 0) return;
    store(set, keys.set);
    replace(key_plus_one, 0, uint64_t{key} + 1);
  }
  load(set)(load(key_plus_one) - 1, &libc);
}

}  // namespace pathprof::rt
