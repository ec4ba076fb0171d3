// Work whose length is known in proportion, on any machine and under any load.
#pragma once

#include <time.h>

#define NOINLINE __attribute__((noinline))

static volatile unsigned long sink;

// A loop with no call, which takes some nanoseconds a round.
#define WORK(rounds)                                                                        \
  do {                                                                                      \
    unsigned long mixed = sink;                                                             \
    for (long left = (rounds); left > 0; left--) mixed = mixed * mixed * 31 + (mixed >> 7); \
    sink = mixed;                                                                           \
  } while (0)

// Repeats what follows for long enough to draw some dozens of samples.
#define FOR_A_WHILE for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 3;)
