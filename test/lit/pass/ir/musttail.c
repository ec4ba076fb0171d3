// Two functions chain two million guaranteed tail calls, so nothing may come between a call and its
// return and the stack must not grow.
//
// RUN: %case
// CALLS: ping=1000001 pong=1000000

#include <stdio.h>
#define NOINLINE __attribute__((noinline))
static volatile long sink;
long pong(long left);
static long (*volatile next)(long) = pong;

NOINLINE long ping(long left) {
  if (left == 0) return sink;
  sink += 1;
  __attribute__((musttail)) return next(left);
}
NOINLINE long pong(long left) {
  if (left & 1) sink += 2;
  __attribute__((musttail)) return ping(left - 1);
}
int main(void) { printf("%ld\n", ping(1000000)); }
