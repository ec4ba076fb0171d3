// While one thread writes the profile of its crash, another must not end the process with status 0.
// The profile is a pipe here, so that the main thread knows when the writing has begun.
//
// RUN: %scratch && mkfifo pipe && %cc -O2 %s -o prog
// RUN: ulimit -c 0; PATHPROF_FILE=pipe ./prog; test $? = 139
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

static int* volatile nowhere;

static void* crash(void* unused) {
  // On one processor, the waiting thread then goes first whenever it can.
  nice(19);
  *nowhere = 1;
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, crash, NULL);
  open("pipe", O_RDONLY);
}
