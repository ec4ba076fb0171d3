// Each dump of a run can be had by itself, with its exact counts, paths and latencies.
//
// RUN: %scratch && %cc -O2 -g %s -o app && env PATHPROF_CLOCK=work ./app
// RUN: pathprof-show --dumps | FileCheck %s
// CHECK:      run dump seconds ending command
// CHECK-NEXT: 1 1 {{.*}} dump ./app
// CHECK-NEXT: 1 2 {{.*}} dump ./app
// CHECK-NEXT: 1 3 {{.*}} exit 0 ./app
//
// DEFINE: %{work} = jq -c '.functions[] | select(.name == "work") | [.calls, .latency.count, [.paths[].count]]'
// RUN: pathprof-show --json --dump=1 | %{work} | grep -Fx '[10,10,[10]]'
// RUN: pathprof-show --json --dump=2 | %{work} | grep -Fx '[200,200,[150,50]]'
// RUN: pathprof-show --json --dump=-1 | %{work} | grep -Fx '[3000,3000,[3000]]'
// RUN: pathprof-show --json --dump=..2 | %{work} | grep -Fx '[210,210,[160,50]]'
// RUN: pathprof-show --json --dump=2 | jq -e '.summary | .threads == 1 and .endings == ["dump"]'
// RUN: pathprof-diff --json --old-dump=1 --new-dump=2 \
// RUN:   | jq -e '.functions[] | select(.name == "work") | .calls | .old == 10 and .new == 200'
//
// RUN: not pathprof-show --dump=4 2>&1 | grep 'no run that is used has dump 4'
// RUN: not pathprof-show --dump=0 2>&1 | grep 'expected a number from 1'
// RUN: pathprof-merge -o default.profpb default.profpb
// RUN: pathprof-show --dumps | grep 'merged: its dumps are summed'
// RUN: not pathprof-show --dump=1 2>&1 | grep 'pathprof-merge has summed the dumps'
#include <pathprof.h>

static volatile int sink;

__attribute__((noinline)) void work(int is_rare) {
  if (is_rare) sink++;
}

int main(void) {
  for (int i = 0; i < 10; i++) work(0);
  pathprof_dump();
  for (int i = 0; i < 200; i++) work(i % 4 == 0);
  pathprof_dump();
  for (int i = 0; i < 3000; i++) work(1);
}
