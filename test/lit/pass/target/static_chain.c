// A static chain is passed in r10, which the assembly around a call changes too.
//
// REQUIRES: x86_64
// RUN: %case
// CALLS: main=1
#include <stdio.h>

__attribute__((naked)) long chain(void) { __asm__("movq %r10, %rax\n\tret"); }
long (*volatile target)(void) = chain;

int main(void) {
  for (long i = 0; i < 3; i++) {
    printf("%ld\n", __builtin_call_with_static_chain(target(), (void*)(i + 40)));
  }
}
