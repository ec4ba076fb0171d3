// Four threads enter one function at the same time, so any shared tally that is updated without
// care loses entries.
//
// RUN: %case
// CALLS: hot=4000000 odd=2000000 worker=4

#include <pthread.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))
static _Thread_local volatile long sink;
static pthread_barrier_t start;

NOINLINE void odd(void) { sink += 3; }
NOINLINE void hot(int i) {
  if (i & 1)
    odd();
  else
    sink += 1;
}
NOINLINE void* worker(void* out) {
  pthread_barrier_wait(&start);
  for (int i = 0; i < 1000000; i++) hot(i);
  *(long*)out = sink;
  return 0;
}
int main(void) {
  pthread_t t[4];
  long got[4], total = 0;
  pthread_barrier_init(&start, 0, 4);
  for (int i = 0; i < 4; i++)
    if (pthread_create(&t[i], 0, worker, &got[i])) return 1;
  for (int i = 0; i < 4; i++) {
    pthread_join(t[i], 0);
    total += got[i];
  }
  printf("%ld\n", total);
}
