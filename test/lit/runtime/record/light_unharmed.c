// Mode `light` leaves alone what it cannot copy, keeps endless tail calls in bounded space, and walks
// a stack that ends in garbage.
//
// RUN: %case light:-O2 'light:-Os -g -fPIC -fstack-protector-all'
// BUILD: $CC -c $SRC -DOTHER -o other.o && $CC $SRC other.o -o prog
// LIGHT WITH chain: f('ping')['calls'] > 0
// LIGHT WITH labels: f('defines_label')['calls'] > 0
// LIGHT WITH arguments: f('by_value')['calls'] > 0 and f('variadic')['calls'] > 0
// LIGHT WITH fiber: f('in_fiber')['self_cpu_ns'] > 0
// LIGHT WITH registers: f('reals')['self_cpu_ns'] > 0
long ping(long left), pong(long left);

#ifdef OTHER
long pong(long left) { return left == 0 ? 1 : ping(left - 1); }
#else
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#define APART __attribute__((noinline))

long ping(long left) { return left == 0 ? 0 : pong(left - 1); }

APART long defines_label(long x) {
  __asm__ volatile("only_one_of_these: nop");
  return x % 3 == 0 ? x : 1;
}

struct Large {
  long words[6];
};

APART struct Large by_value(struct Large large, long x) { return large.words[x % 6] += x, large; }

APART long variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  const long sum = va_arg(list, long) + (count > 1 ? (long)va_arg(list, double) : 0);
  va_end(list);
  return sum;
}

static volatile long sink;

APART void in_fiber(void) {
  for (long i = 0; i < 50000000; i++) sink = i % 7 == 0 ? sink + i : 1;
}

APART long double reals(double x, long double y) { return x > 9 ? x / 3 + y / 7 : x + y; }

int main(int argc, char** argv) {
  long sum = 0;
  if (strcmp(argv[1], "chain") == 0) sum = ping(30000001);
  for (long i = 0; strcmp(argv[1], "labels") == 0 && i < 1000000; i++) sum += defines_label(i);
  if (strcmp(argv[1], "arguments") == 0) {
    struct Large large = {};
    for (long i = 0; i < 1000000; i++) large = by_value(large, variadic(i % 3, i, 2.5));
    sum = large.words[1] ^ large.words[5];
  }
  if (strcmp(argv[1], "fiber") == 0) {
    static char stack[16384];
    static ucontext_t home, fiber;
    memset(stack, 0x5a, sizeof stack);
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack}, fiber.uc_link = &home;
    makecontext(&fiber, in_fiber, 0);
    swapcontext(&home, &fiber);
  }
  if (strcmp(argv[1], "registers") == 0) {
    long double total = errno = 42;
    for (long i = 0; i < 10000000; i++) total = reals(i, total);
    sum = (long)(total * 1000) + errno;
  }
  printf("%ld %ld\n", sum, sink);
}
#endif
