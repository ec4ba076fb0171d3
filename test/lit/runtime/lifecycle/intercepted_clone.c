// ThreadSanitizer's `clone` stands in for the C library's, so its child is profiled like any other.
//
// RUN: %case 'all:-O2 -fsanitize=thread' 'edges:-O1 -fsanitize=thread -fuse-ld=lld'
// CALLS: in_parent=1 in_child=10
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;
static char stack[1 << 20] __attribute__((aligned(16)));

NOINLINE void in_parent(void) { sink++; }
NOINLINE void in_child(void) { sink++; }

static int child(void* unused) {
  for (int i = 0; i < 10; i++) in_child();
  return 7;
}

int main(void) {
  int status = 0;
  in_parent();
  waitpid(clone(child, stack + sizeof stack, SIGCHLD, 0), &status, 0);
  return WEXITSTATUS(status) != 7;
}
