// Code without the plugin makes a child by a system call. The parent's counts are not repeated, and
// the profile says that some of the child's are missing.
//
// RUN: %case all:-O2 edges:-O0
// BUILD: $PLAIN_CC -c -DLIBRARY $SRC -o spawn.o && $CC $SRC spawn.o -o prog
// CALLS: before=100
// EXPECT: processes == 2 and noted("a child process was made by a system call")
// TIMED: f("after")["calls"] == 20
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

long spawn(void);

#ifdef LIBRARY
long spawn(void) {
  long arguments[8] = {[4] = SIGCHLD};
  const long child = syscall(SYS_clone3, arguments, sizeof arguments);
  return child >= 0 ? child : syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
}
#else
static volatile int sink;

__attribute__((noinline)) void before(void) { sink++; }
__attribute__((noinline)) void after(void) { sink--; }

int main(void) {
  for (int i = 0; i < 100; i++) before();
  if (spawn() != 0) wait(NULL);
  for (int i = 0; i < 10; i++) after();
}
#endif
