// Recursion 50,000 deep fits the usual stack, and takes few nodes.
//
// RUN: %case
// CALLS: down=50001 across=50000 fibonacci=242785
// TIMED: len(tree) < 30
// TIMED: f("down")["recursive"] and f("down")["total_ns"] <= f("main")["total_ns"]
#include <stdio.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink;

void down(int depth);

NOINLINE void across(int depth) { down(depth - 1), sink++; }
NOINLINE void down(int depth) {
  if (depth > 0) across(depth);
  sink++;
}
NOINLINE int fibonacci(int n) { return sink++, n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int main(void) {
  down(50000);
  printf("%d\n", fibonacci(25));
}
