// Each call and event is written once: across a reset, a dump, a failed write and a fork.
//
// RUN: %scratch && %cc -O2 %s -o prog && export PATHPROF_CLOCK=step PATHPROF_TRACE=1
// RUN: for live in 0 1; do rm -rf out && \
// RUN:   PATHPROF_LIVE=$live PATHPROF_FILE=out/profile ./prog && %packets ALL out/profile || exit; done
//
// ALL: [run.count for run in each_run("step")] == [3, 5, 11]
// ALL: [len(run.slowest) for run in each_run("step")] == [3, 5, 10]
// ALL: each_run("step")[0].longest >= 30 * ms
// ALL: [len(trace.having("ENTER", "step")) for trace in traces] == [3, 5, 11]
//
// The spans of one thread meet, and the child's lies within its parent's wait.
// ALL: (first := traces[0]).pid == (last := traces[2]).pid != (child := traces[1]).pid
// ALL: first.end_unix_ns == last.start_unix_ns and first.open[-1] == "main"
// ALL: last.having("ENTER", "fork")[0][2] < child.start_unix_ns < child.end_unix_ns
// ALL: child.end_unix_ns < last.having("LEAVE", "wait")[0][2]
#include <pathprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;

__attribute__((noinline)) void step(int microseconds) { sink = usleep(microseconds); }

static void steps(int count) {
  while (count-- > 0) step(0);
}

int main(void) {
  steps(100);
  pathprof_reset();
  step(30000), steps(2);
  pathprof_dump();

  steps(4);
  rename("out/profile", "aside"), mkdir("out/profile", 0700);
  if (pathprof_dump() == 0) return 1;
  rmdir("out/profile"), rename("aside", "out/profile");

  if (fork() == 0) steps(5), exit(0);
  wait(NULL);
  steps(7);
}
