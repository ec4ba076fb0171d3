// Three forked children inherit the parent's history and exit normally, so early work can be seen
// four times or the children's not at all.
//
// RUN: %case
// CALLS: before=100 spawn=3 in_child=60 after=7

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink;

NOINLINE void before(void) { sink++; }
NOINLINE void in_child(void) { sink += 2; }
NOINLINE void after(void) { sink += 3; }
// Entered once per child, but returns in both processes.
NOINLINE pid_t spawn(void) {
  pid_t p = fork();
  sink += p < 0;
  return p;
}
int main(void) {
  int status[3];
  for (int i = 0; i < 100; i++) before();
  for (int c = 0; c < 3; c++) {
    pid_t p = spawn();
    if (p == 0) {
      for (int i = 0; i < 10 * (c + 1); i++) in_child();
      exit(sink);
    }
    if (p < 0 || waitpid(p, &status[c], 0) != p) return 1;
  }
  for (int i = 0; i < 7; i++) after();
  for (int c = 0; c < 3; c++) printf("child %d\n", WEXITSTATUS(status[c]));
}
