// Counters that inlining brings together share one increment, but never across a call that might
// not return.
//
// RUN: %case edges:-O2 paths:-O2
// ENV: PATHPROF_PREINLINE=0
// CALLS: first=201 second=150 third=100
//
// RUN: env PATHPROF_MODE=edges PATHPROF_PREINLINE=0 %cc -O2 -S -emit-llvm %s -o - | FileCheck %s
#include <stdlib.h>

static volatile int sink;

static void first(void) { sink = 1; }
static void second(void) { sink = 2; }
static void third(void) { sink = 3; }

__attribute__((noinline)) void stop_at(int round) {
  if (round == 100) exit(0);
}

int main(void) {
  for (int round = 0;; round++) {
    first();
    // Six increments follow the call if none are joined.
    // CHECK:         call void @stop_at(
    // CHECK-COUNT-4: addq
    // CHECK-NOT:     addq
    stop_at(round);
    first();
    second();
    if (round & 1) second();
    third();
  }
}
