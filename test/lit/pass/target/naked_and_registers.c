// Naked functions rely on untouched registers, and ordinary ones on errno and floating-point
// arguments surviving entry and return.
//
// RUN: %case
// CALLS: blend=100 read_errno=100 landing=100

#include <errno.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))
static volatile long sink;

// outer passes a value to inner in a scratch register and the carry flag.
#ifdef __aarch64__
__attribute__((naked, used)) void inner(void) { __asm__("adc x0, x15, x1; b landing"); }
__attribute__((naked)) long outer(long a, long b) { __asm__("mov x15, x0; cmp x0, x0; b inner"); }
#else
__attribute__((naked, used)) void inner(void) {
  __asm__("adcq %rsi, %rax\n\tmovq %rax, %rdi\n\tjmp landing");
}
__attribute__((naked)) long outer(long a, long b) {
  __asm__("movq %rdi, %rax\n\tstc\n\tjmp inner");
}
#endif
NOINLINE __attribute__((used)) long landing(long v) {
  sink += v;
  return v;
}
NOINLINE int read_errno(void) {
  sink++;
  return errno;
}
NOINLINE double blend(double a, double b, float c, long double d) {
  sink++;
  return a * b + c - d;
}
int main(void) {
  long sum = 0, kept = 0;
  double real = 0;
  for (int i = 0; i < 100; i++) {
    sum += outer(i, 1000);
    errno = 200 + i;
    kept += read_errno() == 200 + i && errno == 200 + i;
    real += blend(i, 0.5, 0.25f, 2.0L);
  }
  printf("%ld %ld %.2f\n", sum, kept, real);
}
