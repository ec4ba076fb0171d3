// Ten million plain tail calls, which fit the stack only while the optimiser keeps them jumps.
//
// RUN: %case
// RUN: %case 'all:-flto -fuse-ld=lld' 'time:-flto=thin -fuse-ld=lld'
// BUILD: $CC -O2 $SRC -o prog
// CALLS: is_even=5000001 is_odd=5000000 ping=5000001 pong=5000000
#include <stdio.h>

static volatile int sink;

int is_odd(unsigned n);

__attribute__((noinline)) int is_even(unsigned n) { return sink++, n == 0 ? 1 : is_odd(n - 1); }

__attribute__((noinline)) int is_odd(unsigned n) { return sink++, n == 0 ? 0 : is_even(n - 1); }

void pong(unsigned n);

__attribute__((noinline)) void ping(unsigned n) {
  if (n != 0) sink++, pong(n - 1);
}

__attribute__((noinline)) void pong(unsigned n) {
  if (n != 0) sink--, ping(n - 1);
}

int main(void) {
  ping(10000000);
  printf("%d\n", is_even(10000000));
}
