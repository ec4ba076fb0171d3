// The histogram has each call's length. The program times each call from within and from without,
// and each percentile must lie between those two, however busy the machine.
//
// RUN: %scratch && %cc -O2 %s -o prog && PATHPROF_CLOCK=work ./prog >claims && \
// RUN:   %python %inputs/packets.py claims TRUE
#include <stdio.h>
#include <stdlib.h>

#include "Inputs/spin.h"

enum { kCalls = 1000 };
static long within[kCalls], without[kCalls];

NOINLINE long work(long ns) {
  const long start = read_clock(CLOCK_MONOTONIC);
  long end = start;
  while (end - start < ns) end = read_clock(CLOCK_MONOTONIC);
  return end - start;
}

static int compare(const void* a, const void* b) {
  return (*(long*)a > *(long*)b) - (*(long*)a < *(long*)b);
}

int main(void) {
  for (int i = 0; i < kCalls; i++) {
    const long start = read_clock(CLOCK_MONOTONIC);
    within[i] = work(i % 100 == 0 ? 1000 * i : 50 * i);
    without[i] = read_clock(CLOCK_MONOTONIC) - start;
  }
  qsort(within, kCalls, sizeof(long), compare);
  qsort(without, kCalls, sizeof(long), compare);
  printf("// TRUE: (w := latency('work')).count == %d and w.sum('ns') == w.total\n", kCalls);
  printf("// TRUE: %ld <= w.longest <= %ld\n", within[kCalls - 1], without[kCalls - 1]);
  printf("// TRUE: len(w.slowest) == 10 and w.slowest[9].ns >= %ld\n", within[kCalls - 10]);
  for (int rank = 9; rank < kCalls; rank += 10) {
    printf("// TRUE: %ld * 32 / 33 <= w.percentile(%d) <= %ld\n", within[rank], (rank + 1) / 10,
           without[rank]);
  }
}
