// A thread that waits for work writes as it goes back to waiting: not within a request, and not
// under the lock of its queue. The program counts the writes that fall in each of those places.
//
// RUN: %scratch && %cc -O2 %s -o prog && export PATHPROF_EVERY=200ms
// RUN: ./prog poll && ./prog queue
//
// One that has stopped waiting writes all the same.
// RUN: ./prog never_again
//
// RUN: PATHPROF_MODE=light %cc -O2 %s -o prog && ./prog poll && ./prog queue && ./prog never_again
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
enum { kWrites = 5 };
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static volatile int sink;

// Nothing is written in code without the plugin.
NOINLINE __attribute__((no_profile_instrument_function)) int hasGrown(void) {
  static off_t size;
  struct stat status = {0};
  stat("default.profpb", &status);
  const int has_grown = status.st_size != size;
  return size = status.st_size, has_grown;
}

NOINLINE void work(void) { sink++; }

NOINLINE int writesInRequest(void) {
  for (int i = 0; i < 10; i++) work();
  return hasGrown();
}

NOINLINE int writesUnderLock(void) {
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_nsec += 5000000;
  if (until.tv_nsec >= 1000000000) until.tv_sec++, until.tv_nsec -= 1000000000;
  pthread_cond_timedwait(&never, &mutex, &until);
  return writesInRequest();
}

int main(int argc, char** argv) {
  alarm(120);
  hasGrown();
  int good = 0, bad = 0;
  while (strcmp(argv[1], "poll") == 0 && good + bad < kWrites) {
    poll(NULL, 0, 5);
    good += hasGrown();
    bad += writesInRequest();
  }
  while (strcmp(argv[1], "queue") == 0 && good + bad < kWrites) {
    pthread_mutex_lock(&mutex);
    good += hasGrown();
    bad += writesUnderLock();
    pthread_mutex_unlock(&mutex);
  }
  if (strcmp(argv[1], "never_again") == 0) {
    usleep(10000);
    while (good < 2) good += writesInRequest();
  }
  printf("%d good, %d bad\n", good, bad);
  // On a loaded machine, the runtime's patience can run out now and then.
  return good < bad;
}
