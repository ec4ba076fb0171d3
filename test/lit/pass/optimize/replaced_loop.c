// A loop that a plain build replaces by a formula is still replaced, and its trips are counted.
//
// RUN: env PATHPROF_MODE=paths %cc -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %case paths:-O2
// PATHS: max(paths("triangle")) >= 999
#include <stdio.h>

// CHECK-LABEL: define {{.*}} @triangle(
__attribute__((noinline)) unsigned triangle(unsigned size) {
  unsigned sum = 0;
  // CHECK-NOT: llvm.loop
  for (unsigned i = 0; i < size; i++) sum += i;
  // CHECK: ret i32
  return sum;
}

int main(int argc, char** argv) { printf("%u\n", triangle(1000 * argc)); }
