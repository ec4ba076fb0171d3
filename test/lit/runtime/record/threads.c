// Each thread has its name and its own wall time, also one that is still waiting at the end.
//
// RUN: %case all:-O2
// EXPECT: sorted(thread["name"] for thread in threads) == ["finished", "prog", "waiting"]
// EXPECT: all(thread["wall_ns"] >= 50 * ms for thread in threads)
// EXPECT: stack("waiting", "total_ns") >= 50 * ms and stack("finished;usleep", "total_ns") >= 50 * ms
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static sem_t started;

void* waiting(void* unused) {
  sem_post(&started);
  for (;;) pause();
}

void* finished(void* unused) {
  pthread_setname_np(pthread_self(), "finished");
  usleep(50000);
  return unused;
}

int main(void) {
  pthread_t thread;
  sem_init(&started, 0, 0);
  pthread_create(&thread, NULL, waiting, NULL);
  sem_wait(&started);
  pthread_setname_np(thread, "waiting");
  pthread_create(&thread, NULL, finished, NULL);
  pthread_join(thread, NULL);
}
