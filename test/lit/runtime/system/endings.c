// Every C library tells the runtime of an exit and a fork, in its own way. With OWN the program has
// handlers too, and a static musl then takes other ways again.
//
// RUN: %case all:-O2 'light:-O2 -DOWN' 'paths:-O0 -static' 'edges:-O2 -static -DOWN' \
// RUN:   %if !glibc2.17 %{ 'time:-O2 -static-pie -fuse-ld=lld' %} \
// RUN:   'all:-O2 -static -flto -fuse-ld=lld -Wl,--gc-sections'
// BUILD: $PLAIN_CC -c -DPLAIN $SRC -o plain.o && $CC $SRC plain.o -o prog
// WITH return: endings == ['exit 3'] and f('work')['calls'] == 4
// WITH exit: endings == ['exit 4'] and f('work')['calls'] == 4
// WITH plain_exit: endings[0] in ('exit 5', 'exit (status unknown)') and f('work')['calls'] == 4
// WITH quick_exit: endings == ['quick_exit'] and f('work')['calls'] == 1
// WITH _exit: endings == ['_exit 7'] and f('work')['calls'] == 1
// WITH signal: endings == ['signal 15 (SIGTERM)'] and f('work')['calls'] == 1
// WITH plain_fork: processes == 2 and f('work')['calls'] == 7 and not noted('child')
// LIGHT WITH return: endings == ['exit 3']
// LIGHT WITH quick_exit: endings == ['quick_exit']
// LIGHT WITH plain_fork: processes == 2 and not noted('child')
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef PLAIN
void plain_exit(void) { exit(5); }
void plain_quick_exit(void) { quick_exit(6); }
int plain_fork(void) { return fork(); }
#else
void plain_exit(void), plain_quick_exit(void);
int plain_fork(void);

static volatile int sink;

__attribute__((noinline)) static void work(void) { sink++; }
__attribute__((destructor)) static void destroy(void) { work(); }
__attribute__((destructor(101))) static void destroy_last(void) { work(); }

#define ON(name) if (strcmp(argv[1], name) == 0)

#ifdef OWN
static void handle(void) { sink++; }
#endif

int main(int argc, char** argv) {
#ifdef OWN
  if (at_quick_exit(handle) != 0 || pthread_atfork(handle, handle, handle) != 0) return 1;
#endif
  work();
  atexit(work);
  ON("exit") exit(4);
  ON("plain_exit") plain_exit();
  ON("quick_exit") plain_quick_exit();
  ON("_exit") _exit(7);
  ON("signal") raise(SIGTERM);
  ON("plain_fork") if (plain_fork() != 0) wait(NULL);
  return 3;
}
#endif
