// A program with a _start of its own runs no constructors and no destructors.
//
// RUN: %case all:-O2 edges:-O0 'all:-O2 -Dbegin=_start' 'all:-O2 -DMAIN' 'time:-O2 -fuse-ld=mold -no-pie'
// BUILD: $CC -nostartfiles -Wl,-e,$(echo begin | $CC -E -P -w -Qunused-arguments -) $SRC -o prog
// CALLS: work=12
// TIMED: f("work")["total_ns"] > 0
//
// A static one does not even have a thread pointer. It runs, and one line says the rest.
// RUN: %scratch && %cc -O2 -static -nostartfiles -Dbegin=_start -DBARE %s -o prog
// RUN: ./prog 2>&1 | FileCheck %s --implicit-check-not={{.}} --match-full-lines
// CHECK: pathprof: not profiling this program: it is static, and its _start does not start the C library
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile int sink;

__attribute__((noinline)) void work(void) { sink++; }

#ifndef MAIN
#define main run
#endif

int main(void) {
  for (int i = 0; i < 12; i++) work();
  return sink - 12;
}

__attribute__((force_align_arg_pointer)) void begin(void) {
#ifdef BARE
  _exit(main());
#else
  puts("begun");
  exit(main());
#endif
}
