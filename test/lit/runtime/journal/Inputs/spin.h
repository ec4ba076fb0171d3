// Work and waiting of a known length.
#pragma once

#include <time.h>

#define NOINLINE __attribute__((noinline))
#define UNPROFILED __attribute__((no_profile_instrument_function, noinline))

UNPROFILED static long read_clock(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

// Its time is its caller's own.
UNPROFILED static void spin(long microseconds) {
  const long end = read_clock(CLOCK_THREAD_CPUTIME_ID) + 1000 * microseconds;
  while (read_clock(CLOCK_THREAD_CPUTIME_ID) < end) {
  }
}
