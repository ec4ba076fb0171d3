// A server blocks every signal and waits for one; it must get none that it did not ask for.
//
// RUN: %case all:-O2
// CALLS: request=20000000
#include <signal.h>
#include <stdio.h>
#include <time.h>

static volatile int sink;

__attribute__((noinline)) void request(void) { sink++; }

int main(void) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, NULL);
  for (int i = 0; i < 20000000; i++) request();
  printf("signal %d\n", sigtimedwait(&all, NULL, &(struct timespec){0, 1000000}));
}
