// Inline x86-64 assembly with an output jumps to C labels that ordinary branches also reach, and
// one such jump closes a loop.
//
// RUN: %case
// CALLS: classify=1000 on_odd=600 on_even=400 lap=50

#include <stdio.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink;

NOINLINE void on_odd(int v) { sink += v; }
NOINLINE void on_even(int v) { sink -= v; }
NOINLINE void lap(void) { sink++; }
NOINLINE void classify(int v) {
  if (v % 10 == 0) goto odd;
  __asm__ goto("shrl $1, %0\n\tjc %l[odd]" : "+r"(v) : : "cc" : odd);
  on_even(v);
  return;
odd:
  on_odd(v);
}
int main(void) {
  int left = 50;
  for (int i = 0; i < 1000; i++) classify(i);
again:
  lap();
  __asm__ goto("decl %0\n\tjnz %l[again]" : "+r"(left) : : "cc" : again);
  printf("%d %d\n", sink, left);
}
