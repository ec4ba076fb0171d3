// Both processes end in a call that is not known not to return. Each line counts once for each.
//
// RUN: %case "all:-O0 -g" "paths:-O0 -g" "all:-O2 -g" "paths:-O2 -g"
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

volatile int a, really = 1;

__attribute__((noinline)) void leave(void) {
  if (really) exit(0);
}

int main(void) {
  if (really)  // ran 1, always
    a++;       // ran 1, always
  if (fork() == 0) {
    a += 2;   // ran 1, always
    leave();  // ran 1, always
    a += 3;   // ran 0, always
  }
  wait(NULL);  // ran 1, always
  leave();     // ran 1, always
  a += 4;      // ran 0, always
}
