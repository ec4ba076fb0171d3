// Children of one fork choose their bursts apart, though each has too few calls to be sure of one.
//
// RUN: %scratch && PATHPROF_MODE=light %cc -O2 -g %s -o prog && PATHPROF_RATE=0.5 ./prog
// RUN: %python %S/Inputs/within_errors.py %s
#include <sys/wait.h>
#include <unistd.h>

static volatile unsigned sink;

__attribute__((noinline)) void in_parent(void) { sink++; }
__attribute__((noinline)) void in_child(void) { sink--; }  // ran 60000

__attribute__((noinline)) void child(void) {
  for (int i = 0; i < 200; i++) in_child();
  _exit(0);
}

int main(void) {
  for (int i = 0; i < 1000000; i++) in_parent();
  for (int i = 0; i < 300; i++) {
    if (fork() == 0) child();
    wait(NULL);
  }
}
