// Frames that longjmp, an exception or exit leaves are closed there: the long sleep that follows is
// not theirs, and later calls do not stand beneath them.
//
// RUN: %case all:-O2 time:-O0
// CALLS: outer=1 inner=1 later=1
// EXPECT: f("inner")["total_ns"] >= 20 * ms and f("later")["total_ns"] >= 50 * ms
// WITH longjmp: "main;later;usleep" in stacks
// WITH longjmp: f("outer")["total_ns"] + stack("main;usleep", "total_ns") + f("later")["total_ns"] <= wall_ns
// WITH longjmp: stack("main;usleep", "total_ns") >= 30 * ms
// WITH throw: "main;later;usleep" in stacks
// WITH throw: stack("main;usleep", "total_ns") >= 30 * ms
// WITH signal: "main;later;usleep" in stacks
// WITH exit: stack("main;outer;inner", "total_ns") >= 70 * ms
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#define NOINLINE extern "C" __attribute__((noinline))
static sigjmp_buf escape;
static volatile int sink;

NOINLINE void on_signal(int) { siglongjmp(escape, 1); }
NOINLINE void later() { usleep(50000), sink = 1; }
NOINLINE void inner(char how) {
  usleep(20000);
  if (how == 'l') siglongjmp(escape, 1);
  if (how == 't') throw 1;
  if (how == 's') raise(SIGUSR1);
  if (how == 'e') later(), exit(0);
}
NOINLINE void outer(char how) { inner(how), sink = 2; }

int main(int, char** argv) {
  signal(SIGUSR1, on_signal);
  try {
    if (sigsetjmp(escape, 1) == 0) outer(argv[1][0]);
  } catch (int) {
  }
  usleep(30000);
  later();
}
