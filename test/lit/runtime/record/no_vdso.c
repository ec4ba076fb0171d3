// With no vDSO there is no tick word, and a reading of the clock is a system call. Short calls are
// counted but soon not clocked, a long one is measured, and the profile says that it had no tick.
//
// RUN: %case all:-O2
// BUILD: $PLAIN_CC -DHIDE -c $SRC -o hide.o && $CC $SRC hide.o -o prog
// CALLS: tiny=200000
// EXPECT: not tick_ns and not samples and f("tiny")["clocked_calls"] < 2000
// EXPECT: stack("main;usleep", "self_ns") >= 50 * ms
#ifdef HIDE
#include <elf.h>

// The auxiliary vector follows the environment.
static void hide(int argc, char** argv, char** environment) {
  while (*environment++ != 0) continue;
  for (Elf64_auxv_t* entry = (Elf64_auxv_t*)environment; entry->a_type != AT_NULL; entry++) {
    if (entry->a_type == AT_SYSINFO_EHDR) entry->a_type = AT_IGNORE;
  }
}

__attribute__((used, section(".preinit_array"))) static void (*const first)(int, char**,
                                                                            char**) = hide;
#else
#include <unistd.h>

#include "Inputs/work.h"

NOINLINE void tiny(void) { sink++; }

int main(void) {
  for (int i = 0; i < 200000; i++) tiny();
  usleep(50000);
}
#endif
