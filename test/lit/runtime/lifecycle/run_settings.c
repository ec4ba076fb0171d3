// The settings that a profiled program reads.
//
// RUN: %scratch && %cc -O2 %s -o prog
// RUN: RANK=7 PATHPROF_FILE='new/földer 1/%%h-%%q{RANK}-%%%%-%%p.profpb' ./prog >pids
// RUN: for pid in $(cat pids); do %expect "--profile=new/földer 1/$(uname -n)-7-%%-$pid.profpb" work=1 || exit; done
// RUN: count 2 <pids
//
// RUN: PATHPROF_FILE= ./prog && %expect work=2
// RUN: PATHPROF_FILE='a%%q{UNSET}b' ./prog 2>&1 | grep 'names the variable UNSET, which is not set'
// RUN: %expect --profile=ab work=2
// RUN: PATHPROF_LIVE=yes ./prog 2>&1 | grep 'PATHPROF_LIVE must be 0 or 1; ignoring yes'
// RUN: PATHPROF_TREE_KB=1M ./prog 2>&1 | grep 'PATHPROF_TREE_KB must be a number'
//
// RUN: rm default.profpb; PATHPROF_SIGNALS=0 ./prog terminate; test $? = 143 -a ! -e default.profpb
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) void work(void) { printf("%d\n", getpid()); }

int main(int argc, char** argv) {
  if (argc > 1) raise(SIGTERM);
  fork();
  wait(NULL);
  work();
}
