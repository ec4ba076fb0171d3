// Every way to end leaves a whole profile that says how, and the status that it would have left.
//
// musl deadlocks on a second exit, and does not tell the status where it calls exit itself.
// NOT ON musl: exit_in_destructor, errx, pthread_exit
// RUN: %case all:-O2 'edges:-O0 -g'
// CALLS: work=100 end=1
// WITH return: endings == ["exit 3"]
// WITH exit: endings == ["exit 4"]
// WITH exit thread: endings == ["exit 4"]
// WITH _exit: endings == ["_exit 5"]
// WITH _Exit thread: endings == ["_exit 6"]
// WITH exit_group: endings == ["_exit 7"]
// WITH quick_exit: endings == ["quick_exit"]
// WITH quick_exit: farewell=1
// WITH errx: endings == ["exit 9"]
// WITH pthread_exit: endings == ["exit 0"]
// WITH exit_in_handler: endings == ["_exit 11"]
// WITH exit_in_destructor: endings == ["exit 13"]
// WITH abort: endings == ["signal 6 (SIGABRT)"]
// WITH assert thread: endings == ["signal 6 (SIGABRT)"]
// WITH null: endings == ["signal 11 (SIGSEGV)"]
// WITH null thread: endings == ["signal 11 (SIGSEGV)"]
// WITH overflow: endings == ["signal 11 (SIGSEGV)"]
// WITH overflow thread: endings == ["signal 11 (SIGSEGV)"]
// WITH divide: endings == ["signal 8 (SIGFPE)"]
// WITH trap: endings in (["signal 4 (SIGILL)"], ["signal 5 (SIGTRAP)"])
// WITH interrupt: endings == ["signal 2 (SIGINT)"]
// WITH terminate thread: endings == ["signal 15 (SIGTERM)"]
// WITH pipe: endings == ["signal 13 (SIGPIPE)"]
// WITH exec: endings == ["exec"]
// WITH exec thread: endings == ["exec"]
#include <assert.h>
#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink, zero, last_status;
static int* volatile nowhere;

NOINLINE void work(void) { sink++; }
NOINLINE void farewell(void) { sink++; }
__attribute__((destructor)) static void check_at_end(void) {
  if (last_status != 0) exit(last_status);
}
NOINLINE void leave(void) { _exit(11); }
NOINLINE void descend(volatile char* above) {
  volatile char frame[256];
  if (zero == 0) descend(frame);
  *above = frame[0];
}

NOINLINE void* end(void* how) {
  int ends[2];
#define ON(name) if (strcmp(how, name) == 0)
  ON("exit") exit(4);
  ON("_exit") _exit(5);
  ON("_Exit") _Exit(6);
  ON("exit_group") syscall(SYS_exit_group, 7);
  ON("quick_exit") at_quick_exit(farewell), quick_exit(8);
  ON("errx") errx(9, "from within the C library");
  ON("pthread_exit") pthread_exit(NULL);
  ON("exit_in_handler") atexit(leave), exit(10);
  ON("exit_in_destructor") last_status = 13;
  ON("abort") abort();
  ON("assert") assert(zero);
  ON("null") sink = *nowhere;
  ON("overflow") descend(how);
  ON("divide") sink /= zero, raise(SIGFPE);  // AArch64 has no such fault.
  ON("trap") __builtin_trap();
  ON("interrupt") raise(SIGINT);
  ON("terminate") kill(getpid(), SIGTERM), pause();
  ON("pipe") pipe(ends), close(ends[0]), write(ends[1], "", 1);
  ON("exec") execlp("sh", "sh", "-c", "exit 12", NULL);
  return NULL;
}

int main(int argc, char** argv) {
  pthread_t thread;
  for (int i = 0; i < 100; i++) work();
  if (argc == 2) return end(argv[1]), 3;
  pthread_create(&thread, NULL, end, argv[1]);
  pthread_join(thread, NULL);
}
