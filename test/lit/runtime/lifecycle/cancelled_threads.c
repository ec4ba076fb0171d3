// Threads are cancelled in a wait and at any instruction, the profiler's included. Their clean-up
// runs, their counts stay, and the profiler adds no cancellation point of its own.
//
// RUN: %case all:-O2 'all:-O0 -fexceptions' paths:-O2
// CALLS: cleaned=60 outlived_request=20
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
static _Thread_local volatile int sink;
static sem_t ready;

NOINLINE void cleaned(void* unused) { sink++; }
NOINLINE void outlived_request(void) { sink--; }
NOINLINE void busy(void) { sink += 2; }

NOINLINE void wait_for_end(void* how) {
  if (how == (void*)1) pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  if (how == (void*)2) pthread_cancel(pthread_self()), outlived_request();
  sem_post(&ready);
  for (;;) how == (void*)1 ? busy() : (void)pause();
}

// With -fexceptions, a frame cleans up only if it is cancelled in a call.
static void* run(void* how) {
  pthread_cleanup_push(cleaned, NULL);
  wait_for_end(how);
  pthread_cleanup_pop(0);
  return NULL;
}

int main(void) {
  sem_init(&ready, 0, 0);
  for (long i = 0; i < 60; i++) {
    pthread_t thread;
    void* result;
    pthread_create(&thread, NULL, run, (void*)(i % 3));
    sem_wait(&ready);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    printf("%d", result == PTHREAD_CANCELED);
  }
}
