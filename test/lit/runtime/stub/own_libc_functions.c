// The program has its own versions of functions that a profiler might call. Only its own calls may
// reach them.
//
// RUN: %case all:-O2 edges:-O0
// BUILD: $CC -fno-builtin $SRC -o prog
// CALLS: reached=7
#include <stdio.h>

static volatile int calls;

__attribute__((noinline)) long reached(void) { return ++calls, -1; }

#define OWN(name)                       \
  long own_##name(void) __asm__(#name); \
  long own_##name(void) { return reached(); }
OWN(write);
OWN(open);
OWN(mmap);
OWN(clock_gettime);
OWN(getenv);
OWN(getpid);
OWN(sigaction);

int main(void) {
  own_write(), own_open(), own_mmap(), own_clock_gettime(), own_getenv(), own_getpid();
  own_sigaction();
  printf("%d\n", calls);
}
