// OpenMP's pool outlives main, and its tasks move between threads.
//
// RUN: %case all:-O2 edges:-O0
// BUILD: $CC -fopenmp -c $SRC -o prog.o
// BUILD: $PLAIN_CC prog.o -l:libomp.so.5 -o prog
// CALLS: cell=100000 piece=200
#include <stdio.h>
#define NOINLINE __attribute__((noinline))
static _Thread_local volatile int sink;

NOINLINE int cell(int i) { return sink = i % 7; }
NOINLINE void piece(void) { sink++; }

int main(void) {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(4) schedule(dynamic, 100)
  for (int i = 0; i < 100000; i++) sum += cell(i);
#pragma omp parallel num_threads(4)
#pragma omp single
  for (int i = 0; i < 100; i++) {
#pragma omp task untied
    {
      piece();
#pragma omp taskyield
      piece();
    }
  }
  printf("%ld\n", sum);
}
