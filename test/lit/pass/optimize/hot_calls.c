// A busy call that clang leaves is inlined, and the profile is as if it had not been.
//
// RUN: %case all:-O2 'all:-O3 -g' time:-O2 paths:-O2 edges:-O2 all:-Os 'all:-O2 -flto -fuse-ld=lld'
// CALLS: stir=2001 nap_if=200
// TIMED: stack("main;busy;stir") == 2000 and stack("main;stir") == 1
// TIMED: stack("main;naps;nap_if") == 200 and stack("main;naps;nap_if;usleep") == 4
// TIMED: stack("main;naps;nap_if", "total_ns") >= 8 * ms
//
// RUN: clang -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,LEFT
// RUN: %cc -Os -S -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,LEFT
// RUN: %cc -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,INLINED
#include <stdio.h>
#include <unistd.h>

volatile unsigned state;

#define FOUR(step) step, step, step, step
// Too long for clang to inline at -O2, but not by much.
#define WORK(x) FOUR(FOUR(state = state * 31 + (x))), FOUR(state = state * 31 + (x))

void stir(unsigned x) { WORK(x); }

// CHECK-LABEL: define {{.*}} @busy(
// LEFT:          call void @stir(
// INLINED-NOT:   call void @stir(
// CHECK:       {{^[}]}}
__attribute__((noinline)) void busy(unsigned times) {
  for (unsigned i = 0; i < times; i++) stir(i), stir(~i);
}

void nap_if(unsigned x) {
  WORK(x);
  if (x % 50 == 0) usleep(2000);
}

// CHECK-LABEL: define {{.*}} @naps(
// LEFT:          call void @nap_if(
// INLINED-NOT:   call void @nap_if(
// CHECK:       {{^[}]}}
__attribute__((noinline)) void naps(unsigned times) {
  for (unsigned i = 0; i < times; i++) nap_if(i);
}

int main(void) {
  busy(1000);
  naps(200);
  stir(1);
  printf("%u\n", state);
}
