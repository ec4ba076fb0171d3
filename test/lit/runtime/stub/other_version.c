// A library from another version of pathprof is named, and runs unprofiled.
//
// RUN: %scratch && %cc -O2 -DLIBRARY -fPIC -shared %s -o library.so
// RUN: %cc -O2 -S %s -o main.s
// RUN: sed '/^__pathprof_runtime:/,/asci/s/"\\00./"\\077/' main.s >newer.s && not cmp -s main.s newer.s
// RUN: clang newer.s ./library.so -o prog && ./prog 2>&1 | FileCheck %s
//
// CHECK: pathprof: not profiling {{.*}}other_version.c: it was built with another version of pathprof
// CHECK: sum 45
#include <stdio.h>

int add(int (*term)(int));

#ifdef LIBRARY
int add(int (*term)(int)) {
  int sum = 0;
  for (int i = 0; i < 10; i++) sum += term(i);
  return sum;
}
#else
static int same(int i) { return i; }

int main(void) { printf("sum %d\n", add(same)); }
#endif
