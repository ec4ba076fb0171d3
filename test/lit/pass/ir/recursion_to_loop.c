// Recursion whose result is only added to becomes a loop, as in a plain build. Ten million frames
// would not fit the stack.
//
// RUN: %case all:-O2 paths:-O2 edges:-O2
// CALLS: mix=10000001
#include <stdio.h>

static volatile unsigned salt = 3;

__attribute__((noinline)) unsigned mix(unsigned n) { return n == 0 ? 0 : (n ^ salt) + mix(n - 1); }

int main(void) { printf("%u\n", mix(10000000)); }
