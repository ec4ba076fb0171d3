// The program shares its core with a child. A clocked frame and its short callee work alike, so they
// wait for the core alike.
//
// RUN: %case all:-O2
// EXPECT: 1 / 3 < f("outer")["self_cpu_ns"] / f("inner")["self_cpu_ns"] < 3
// EXPECT: all(f(name)["self_cpu_ns"] < 0.9 * f(name)["self_ns"] for name in ("outer", "inner"))
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "Inputs/work.h"

NOINLINE void inner(void) { WORK(200); }

NOINLINE void outer(void) {
  for (int i = 0; i < 1000; i++) {
    WORK(200);
    inner();
  }
}

int main(void) {
  cpu_set_t cores = {};
  CPU_SET(sched_getcpu(), &cores);
  sched_setaffinity(0, sizeof cores, &cores);
  const pid_t parent = getpid(), rival = fork();
  if (rival == 0) {
    while (getppid() == parent) continue;
    _exit(0);
  }
  FOR_A_WHILE outer();
  FOR_A_WHILE outer();
  kill(rival, SIGKILL);
}
