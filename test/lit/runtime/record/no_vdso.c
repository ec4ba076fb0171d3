// With no vDSO there is no tick word, and a reading of the clock is a system call. Short calls are
// counted but soon not clocked, a long one is measured, and the profile says that it had no tick.
//
// RUN: %case all:-O2
// BUILD: $PLAIN_CC -DHIDE -c $SRC -o hide.o && $CC $SRC hide.o -o prog
// CALLS: tiny=200000
// EXPECT: not tick_ns and not samples and f("tiny")["clocked_calls"] < 2000
// EXPECT: stack("main;usleep", "self_ns") >= 50 * ms
#ifdef HIDE
#include <sys/auxv.h>

unsigned long __getauxval(unsigned long type);
unsigned long getauxval(unsigned long type) {
  return type == AT_SYSINFO_EHDR ? 0 : __getauxval(type);
}
#else
#include <unistd.h>

#include "Inputs/work.h"

NOINLINE void tiny(void) { sink++; }

int main(void) {
  for (int i = 0; i < 200000; i++) tiny();
  usleep(50000);
}
#endif
