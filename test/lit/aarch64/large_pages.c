// With pages of 64 KiB, each part of a live file begins at a multiple of that. The file of a process
// that was killed opens here, with its latencies and its trace.
//
// RUN: %scratch && %cc -O2 -g %s -o prog
// RUN: export QEMU_PAGESIZE=65536 PATHPROF_LIVE=1 PATHPROF_TRACE=1 PATHPROF_TRACE_KB=200
// RUN: PATHPROF_CLOCK=work not --crash %run ./prog 2>errors && not grep pathprof errors
// RUN: test $(($(stat -c %%s default.profpb.live.*) %% 65536)) = 0
// RUN: %expect work=30
// RUN: pathprof-show --latency | FileCheck %s
// RUN: pathprof-export --format=trace -o trace default.profpb && test -s trace
// CHECK: {{^ *}}30 {{.*}} work large_pages.c
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) void work(void) { usleep(100); }

int main(void) {
  for (int i = 0; i < 10; i++) work();
  if (fork() == 0) {
    for (int i = 0; i < 20; i++) work();
    _exit(0);
  }
  wait(NULL);
  raise(SIGKILL);
}
