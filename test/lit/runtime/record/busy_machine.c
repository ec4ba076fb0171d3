// The program shares its core with a child. A clocked frame and its short callee work alike, so they
// wait for the core alike. How much is not known, as the kernel may prefer to switch in clock().
//
// RUN: %case all:-O2
// EXPECT: 1 / 4 < f("outer")["self_cpu_ns"] / f("inner")["self_cpu_ns"] < 4
// EXPECT: f("outer")["self_ns"] < 4 * f("inner")["self_ns"]
// EXPECT: f("main")["total_ns"] > 1.2 * f("main")["cpu_ns"]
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
