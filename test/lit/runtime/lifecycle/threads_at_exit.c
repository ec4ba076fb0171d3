// Main returns while two threads sleep and a third is still calling functions, and none of them
// ever finishes.
//
// RUN: %case
// CALLS: job=3000 worker=3

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
static _Thread_local volatile long sink;
static sem_t done;

NOINLINE void job(int i) { sink += i; }
// Entered an unpredictable number of times.
NOINLINE void idle(void) {
  if (sink & 1)
    sink += 3;
  else
    sink += 5;
}
NOINLINE void* worker(void* busy) {
  for (int i = 0; i < 1000; i++) job(i);
  sem_post(&done);
  for (;;)
    if (busy)
      idle();
    else
      pause();
}
int main(void) {
  sem_init(&done, 0, 0);
  // One thread at a time does its jobs; only the last stays busy.
  for (int i = 0; i < 3; i++) {
    pthread_t t;
    if (pthread_create(&t, 0, worker, i == 2 ? &done : 0)) return 1;
    pthread_detach(t);
    while (sem_wait(&done)) {
    }
  }
  puts("leaving three threads behind");
}
