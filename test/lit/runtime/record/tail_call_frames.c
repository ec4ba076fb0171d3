// Static and external functions reached by tail calls, built with no frame pointers.
//
// RUN: %case
// BUILD: $CC -fomit-frame-pointer $SRC -o prog
// CALLS: outer=3 middle=3 inner=3
// TIMED: "main;outer;middle;inner" in stacks
#include <stdio.h>

__attribute__((noinline)) static int inner(int rounds) {
  volatile int i = 0;
  while (i < rounds) i++;
  return i;
}

__attribute__((noinline)) int middle(int rounds) { return inner(rounds + 1); }

__attribute__((noinline)) static int outer(int rounds) { return middle(rounds * 2); }

int main(int argc, char** argv) {
  for (int i = 0; i < 3; i++) printf("%d\n", outer(argc * 200000 + i));
}
