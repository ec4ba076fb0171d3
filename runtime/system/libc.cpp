#include "runtime/system/libc.h"

#include "runtime/system/symbol_table.h"

// A weak reference takes nothing from libc.a that the program does not: pthread_create brings the
// functions for keys, and fork the one for its handlers.
extern "C" {
void linkedGetauxval() asm("__getauxval");
void linkedAtExit() asm("__cxa_atexit");
void linkedAtQuickExit() asm("__cxa_at_quick_exit");
[[gnu::weak]] void linkedAtFork() asm("__register_atfork");
[[gnu::weak]] void linkedCreateKey() asm("__pthread_key_create");
[[gnu::weak]] void linkedSetKey() asm("__pthread_setspecific");
[[gnu::weak]] void linkedFindObject() asm("_dl_find_object");
[[gnu::weak]] void linkedStrdup() asm("__strdup");
[[gnu::weak]] void linkedClone() asm("__clone");
}

namespace pathprof::rt {

void findLibc() {
  const SymbolTable shared = SymbolTable::ofLibc();
  const auto take = [&]<typename Pointer>(Pointer& place, const char* name, void (*linked)()) {
    place = shared.find<Pointer>(name);
    if (place == nullptr) place = reinterpret_cast<Pointer>(linked);
  };
  take(libc.getauxval, "__getauxval", linkedGetauxval);
  take(libc.at_exit, "__cxa_atexit", linkedAtExit);
  take(libc.at_quick_exit, "__cxa_at_quick_exit", linkedAtQuickExit);
  take(libc.at_fork, "__register_atfork", linkedAtFork);
  take(libc.create_key, "__pthread_key_create", linkedCreateKey);
  take(libc.set_key, "__pthread_setspecific", linkedSetKey);
  take(libc.find_object, "_dl_find_object", linkedFindObject);
  take(libc.strdup, "__strdup", linkedStrdup);
  take(libc.clone, "__clone", linkedClone);
}

}  // namespace pathprof::rt
