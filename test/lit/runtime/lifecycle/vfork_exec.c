// A vfork child calls a function on the parent's stack and execs, and then the parent survives one
// failed exec and replaces itself.
//
// RUN: %case
// CALLS: first_image=40 launch=3 after_failure=6 second_image=9

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink;

NOINLINE void first_image(void) { sink++; }
NOINLINE void after_failure(void) { sink += 2; }
NOINLINE void second_image(void) { sink += 3; }
NOINLINE void launch(void) {
  execl("/bin/sh", "sh", "-c", "exit 4", (char*)0);
  _exit(99);
}
int main(int argc, char** argv) {
  if (argc > 1) {
    for (int i = 0; i < 9; i++) second_image();
    printf("second image %d\n", sink);
    return 0;
  }
  for (int i = 0; i < 40; i++) first_image();
  for (int i = 0; i < 3; i++) {
    int status;
    pid_t p = vfork();
    if (p == 0) launch();
    if (p < 0 || waitpid(p, &status, 0) != p) return 1;
    printf("shell %d\n", WEXITSTATUS(status));
  }
  fflush(stdout);
  execl("./no-such-program", "none", (char*)0);
  for (int i = 0; i < 6; i++) after_failure();
  execl(argv[0], argv[0], "again", (char*)0);
  return 2;
}
