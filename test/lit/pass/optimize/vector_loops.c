// Each loop that vectorises in a plain build still does, as widely, and its counts stay exact.
//
// RUN: %scratch
// DEFINE: %{remarks} = -O2 -c -Rpass=loop-vectorize %s 2>&1 | FileCheck %s
// RUN: clang %{remarks}
// RUN: env PATHPROF_MODE=all %cc %{remarks}
// RUN: env PATHPROF_MODE=paths %cc %{remarks}
// RUN: env PATHPROF_MODE=edges %cc %{remarks}
// RUN: env PATHPROF_MODE=time %cc %{remarks}
//
// RUN: %case all:-O2 paths:-O3 edges:-O2
// CALLS: scale=2 clamp=2 sort_out=2
// PATHS: max(paths("sort_out")) == 2000
//
// RUN: %scratch && cp %s app.c
// RUN: %same_as_clang all,paths,edges -O2 '$CC app.c -o prog'
#include <stdio.h>

enum { kSize = 1000 };
int from[kSize], to[kSize];

__attribute__((noinline)) void scale(int size) {
  // CHECK-DAG: vector_loops.c:[[@LINE+1]]:{{.*}} vectorized loop (vectorization width: 4
  for (int i = 0; i < size; i++) to[i] = 3 * from[i];
}

__attribute__((noinline)) void clamp(long size) {
  // CHECK-DAG: vector_loops.c:[[@LINE+1]]:{{.*}} vectorized loop (vectorization width: 4
  for (long i = 0; i < size; i++) to[i] = from[i] > 1 ? 9 : 4;
}

__attribute__((noinline)) int sort_out(int size) {
  int zeros = 0, others = 0;
  // CHECK-DAG: vector_loops.c:[[@LINE+1]]:{{.*}} vectorized loop (vectorization width: 4
  for (int i = 0; i < size; i++) {
    if (from[i] == 0)
      zeros += i;
    else
      others ^= from[i] + i;
  }
  return zeros - others;
}

int main(int argc, char** argv) {
  for (int i = 0; i < kSize; i++) from[i] = i % 3;
  for (int round = 0; round < 2; round++) {
    scale(kSize * argc);
    clamp(kSize * argc);
    printf("%d %d\n", to[500], sort_out(kSize * argc));
  }
}
