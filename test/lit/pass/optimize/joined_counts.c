// The increments between two calls become one, whichever way is taken, and every count stays exact.
//
// RUN: %scratch && cp %s app.c
// RUN: %same_as_clang all,paths,edges -O2 '$CC app.c -o prog'
//
// RUN: env PATHPROF_MODE=edges %cc -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: env PATHPROF_MODE=paths %cc -O2 -S -emit-llvm %s -o - | FileCheck %s
#include <stdio.h>

int odd, large, spare[64];

// CHECK-LABEL: define {{.*}} @branches_and_selects(
// CHECK:         addq
// CHECK-NOT:     addq
// CHECK:       {{^[}]}}
__attribute__((noinline)) int branches_and_selects(int x) {
  if (x & 1) odd++;
  if (x > 40) large++;
  return x % 3 == 0 ? 17 : 400;
}

__attribute__((noinline)) void note(int x) { printf("%d\n", x); }

// What is due is counted before the call, on the one way that makes it.
__attribute__((noinline)) int rare_call(int x) {
  const int weight = x & 2 ? 17 : 400;
  if (x % 16 == 5) note(x);
  if (x & 4) odd++;
  return weight;
}

// There are more ways through this than one row of counters has room for.
__attribute__((noinline)) int many_ways(int x) {
  int sum = x & 1 ? 17 : 400;
  if (x & 2) spare[1]++;
  sum += x & 4 ? 23 : 500;
  switch (x % 7) {
    case 0:
      spare[2]++;
      break;
    case 1:
    case 4:
      spare[x]--;
      [[fallthrough]];
    case 2:
      sum += x & 8 ? 29 : 600;
  }
  if (x & 16) spare[3]++;
  return sum + (x & 32 ? 31 : 700);
}

int main(void) {
  int sum = 0;
  for (int most = 1; most < 64; most++) {
    for (int x = 0; x < most; x++) sum += branches_and_selects(x) + rare_call(x) + many_ways(x);
  }
  note(sum);
}
