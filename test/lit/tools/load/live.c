// Live state is read with its profile, and nothing is counted twice. The program calls `step` 10
// times, dumps, calls it 5 times more, and then runs the command that it was given.
//
// RUN: %scratch && %cc -O1 -g -I%build/include %s -o app
// DEFINE: %{calls} = jq '.functions[] | select(.name == "step").calls'
//
// RUN: PATHPROF_LIVE=1 ./app 'cp *.live.* stale; pathprof-show --json > running.json'
// RUN: cat running.json | %{calls} | grep -x 15
//
// State that its process has since written is dropped.
// RUN: cp stale default.profpb.live.1-1
// RUN: pathprof-show --json | %{calls} | grep -x 15
//
// RUN: rm default.profpb* && (PATHPROF_LIVE=1 ./app 'kill -9 $PPID' || true)
// RUN: pathprof-show --runs | FileCheck %s
// RUN: pathprof-show --json default.profpb* | %{calls} | grep -x 15
// RUN: pathprof-show --json default.profpb.live.* | %{calls} | grep -x 5
// RUN: pathprof-merge -o - . | pathprof-show --json - | %{calls} | grep -x 15
// RUN: pathprof-merge -o default.profpb default.profpb
// RUN: pathprof-show --json | %{calls} | grep -x 15
// RUN: rm default.profpb && pathprof-show --json | %{calls} | grep -x 5
//
// RUN: echo garbage > default.profpb.live.1-1
// RUN: pathprof-show 2>&1 | grep 'live.1-1: this live state was left out'

// CHECK:      run build
// CHECK-NEXT: killed
// CHECK-EMPTY:

#include <pathprof.h>
#include <stdlib.h>

static volatile int sum;

__attribute__((noinline)) static void step(int i) { sum += i; }

int main(int argc, char** argv) {
  for (int i = 0; i < 10; ++i) step(i);
  pathprof_dump();
  for (int i = 0; i < 5; ++i) step(i);
  return argc != 2 || system(argv[1]) != 0;
}
