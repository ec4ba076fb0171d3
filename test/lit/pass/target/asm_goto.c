// Inline assembly with an output jumps to C labels that ordinary branches also reach, and
// one such jump closes a loop.
//
// RUN: %case
// CALLS: classify=1000 on_odd=600 on_even=400 lap=50

#include <stdio.h>
#define NOINLINE __attribute__((noinline))
#ifdef __aarch64__
#define HALVE_AND_JUMP_IF_ODD "tst %w0, #1; lsr %w0, %w0, #1; b.ne %l[odd]"
#define COUNT_DOWN_AND_JUMP "subs %w0, %w0, #1; b.ne %l[again]"
#else
#define HALVE_AND_JUMP_IF_ODD "shrl $1, %0; jc %l[odd]"
#define COUNT_DOWN_AND_JUMP "decl %0; jnz %l[again]"
#endif
static volatile int sink;

NOINLINE void on_odd(int v) { sink += v; }
NOINLINE void on_even(int v) { sink -= v; }
NOINLINE void lap(void) { sink++; }
NOINLINE void classify(int v) {
  if (v % 10 == 0) goto odd;
  __asm__ goto(HALVE_AND_JUMP_IF_ODD : "+r"(v) : : "cc" : odd);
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
  __asm__ goto(COUNT_DOWN_AND_JUMP : "+r"(left) : : "cc" : again);
  printf("%d %d\n", sink, left);
}
