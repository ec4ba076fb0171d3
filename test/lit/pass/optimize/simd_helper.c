// An `omp simd` loop is vectorised although the helper that it calls has a loop of its own.
//
// DEFINE: %{check} = %cc -O2 -g -fopenmp-simd -Werror -Rpass=loop-vectorize -c %s -o %t.o 2>&1 \
// DEFINE:   | FileCheck %s
// RUN: env PATHPROF_MODE=all %{check}
// RUN: env PATHPROF_MODE=paths %{check}
// RUN: env PATHPROF_MODE=edges %{check}
// RUN: env PATHPROF_MODE=time %{check}
// RUN: %case 'all:-O2 -fopenmp-simd' 'time:-O2 -fopenmp-simd'
// CALLS: polynomial=1001
#include <stdio.h>

static inline float polynomial(float x) {
  float sum = 0;
  for (int k = 0; k < 4; k++) sum = sum * x + (float)(k + 1);
  return sum;
}

__attribute__((noinline)) void apply(float* restrict out, const float* restrict in, int count) {
  // CHECK: simd_helper.c:[[@LINE+1]]:{{.*}} vectorized loop
#pragma omp simd
  for (int i = 0; i < count; i++) out[i] = polynomial(in[i]);
}

int main(int argc, char** argv) {
  static float in[2000] = {1, 2, 3}, out[2000];
  apply(out, in, 1000 + argc);
  printf("%f %f\n", out[2], out[1000]);
}
