// Longjmp abandons five frames at a time, fifty thousand times, and setjmp returns twice in the
// middle of a function.
//
// RUN: %case
// CALLS: attempt=100000 descend=500000 recovered=50000 completed=50000

#include <setjmp.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink, bad, good;
static jmp_buf escape;

NOINLINE void recovered(void) { bad++; }
NOINLINE void completed(void) { good++; }
NOINLINE void descend(int depth, int fail) {
  if (depth > 1)
    descend(depth - 1, fail);
  else if (fail)
    longjmp(escape, 1);
  sink++;
}
NOINLINE void attempt(int i) {
  if (i % 3 == 0) sink++;
  if (setjmp(escape)) {
    recovered();
    return;
  }
  if (i % 5 == 0) sink++;
  descend(5, i & 1);
  completed();
}
int main(void) {
  for (int i = 0; i < 100000; i++) attempt(i);
  printf("%d %d %d\n", sink, bad, good);
}
