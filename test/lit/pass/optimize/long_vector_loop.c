// A vectorised loop sums its counts in 32 bits. With more trips than that, they are still exact.
//
// RUN: %scratch && env PATHPROF_MODE=edges %cc -O2 -Rpass=loop-vectorize %s -o prog 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NARROW
// RUN: ./prog
// RUN: pathprof-export --format=proftext default.profpb | FileCheck %s
//
// CHECK: {{^}}weigh
// CHECK-DAG: {{^}}4400000000{{$}}
// CHECK-DAG: {{^}}4294967296{{$}}
__attribute__((noinline)) unsigned weigh(unsigned long trips, unsigned long mask) {
  unsigned sum = 0;
  // NARROW: long_vector_loop.c:[[@LINE+1]]:{{.*}} vectorized loop (vectorization width: 4
  for (unsigned long i = 0; i < trips; i++) sum += (i & mask) == 0 ? 7 : 2;
  return sum;
}

int main(int argc, char** argv) { return weigh(4400000000 * argc, (1UL << 32) * argc) == 0; }
