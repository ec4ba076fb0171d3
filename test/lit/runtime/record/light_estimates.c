// The counts of mode `light` are unbiased, and lie within their errors.
//
// The interpreter's loop never returns. The two phases count at speeds that differ a hundredfold, so
// bursts that followed the clock would get their proportions wrong.
//
// RUN: %scratch && clang -O2 %s -o plain && ./plain > expected && \
// RUN:   export PATHPROF_MODE=light PATHPROF_RATE=0.2
// DEFINE: %{run} = rm -f default.profpb && ./prog | diff - expected
// DEFINE: %{check} = %python %S/Inputs/within_errors.py
// RUN: for flags in -O2 '-O2 -DSWITCH' -O0 '-O3 -fPIC'; do \
// RUN:   %cc $flags -g -fverify-intermediate-code %s -o prog && %{run} && %{check} %s || exit; done
//
// Over many runs, errors hold as often as they say.
// RUN: for run in $(seq 12); do PATHPROF_FILE=$run.profpb ./prog > /dev/null || exit; done
// RUN: %{check} %s [0-9]*.profpb
//
// PGO data has the targets of indirect calls.
// RUN: pathprof-export --format=proftext default.profpb | FileCheck %s
// CHECK-DAG: often:{{[0-9]+}}
// CHECK-DAG: seldom:{{[0-9]+}}
//
// RUN: export PATHPROF_RATE=1 && %{run} && %{check} --exact %s
// RUN: export PATHPROF_RATE=0 && %{run}
// RUN: %expect 'not any(g["calls"] for g in functions)' 'f("interpret")["total_ns"] > 0'
#include <stdio.h>
#include <stdlib.h>

static volatile unsigned long sink;

__attribute__((noinline)) void often(void) { sink += 1; }   // ran 900000
__attribute__((noinline)) void seldom(void) { sink += 2; }  // ran 100000

__attribute__((noinline)) void slow(void) {
  for (int i = 0; i < 100; i++) sink = sink / 3 + i;
  sink++;  // ran 20000
}

__attribute__((noinline)) void phases(void) {
  void (*volatile targets[])(void) = {often, seldom};
  for (int round = 0; round < 4; round++) {
    for (int i = 0; i < 250000; i++) targets[i % 10 == 0]();
    for (int i = 0; i < 5000; i++) slow();
  }
}

enum { ADD, MIX, LOOP, HALT };

// clang-format off
#ifdef SWITCH
#define NEXT                \
  switch (*at++) {          \
    case ADD:  goto add;    \
    case MIX:  goto mix;    \
    case LOOP: goto loop;   \
    default:   goto halt;   \
  }
#else
#define NEXT goto* (void*[]){&&add, &&mix, &&loop, &&halt}[*at++]
#endif
// clang-format on

__attribute__((noinline)) void interpret(const volatile char* program) {
  const volatile char* at = program;
  unsigned long value = 1, left = 1000000;
next:
  NEXT;
add:
  sink = value += left;  // ran 3000000
  goto next;
mix:
  sink = value = value * 31 ^ value >> 7;  // ran 1000000
  goto next;
loop:
  if (--left != 0) at = program;
  goto next;
halt:
  printf("%lu\n", value);
  exit(0);
}

int main(void) {
  phases();
  interpret((const char[]){ADD, ADD, MIX, ADD, LOOP, HALT});
}
