// A small static function that the optimiser inlines keeps its place in the stack.
//
// RUN: %case
// BUILD: $CC -g $SRC -o prog
// CALLS: work=40
// TIMED: "main;wrapper;work" in stacks
#include <stdio.h>

__attribute__((noinline)) int work(int rounds) {
  volatile int i = 0;
  while (i < rounds) i++;
  return i;
}

static int clamp(int value) { return value > 30 ? 30 : value; }

static int wrapper(int step) { return work(clamp(step) * 2000) + 1; }

int main(int argc, char** argv) {
  long sum = 0;
  for (int i = 0; i < 40 * argc; i++) sum += wrapper(i);
  printf("%ld\n", sum);
}
