// After exit, no function that is still open finishes its path. Each counts up to its call, and what
// may have run is not shown as untested.
// RUN: %scratch && %cc -O2 -g %s -o app && ./app
// RUN: pathprof-show --annotate | grep -v '//' | FileCheck %s
// RUN: pathprof-show --paths | FileCheck %s --check-prefix=PATHS
// RUN: pathprof-export --format=lcov 2>&1 | FileCheck %s --check-prefix=LCOV
#include <stdlib.h>

static volatile int last = 7, seen;

__attribute__((noinline)) void stop(int request) {
  if (request == last) exit(0);
}

__attribute__((noinline)) void handle(int request) {
  if (request > 100)
    // CHECK: {{ 8}} [[@LINE-1]] if (request > 100)
    // LCOV: DA:[[@LINE-2]],8
    seen++;
  // CHECK: ? [[@LINE-1]] seen++;
  stop(request);
  // CHECK: {{ 8}} [[@LINE-1]] stop(request);
  // LCOV-NEXT: DA:[[@LINE-2]],8
  seen = 0;
  // CHECK: {{ 7}} [[@LINE-1]] seen = 0;
  // LCOV-NEXT: DA:[[@LINE-2]],7
  // PATHS: Unfinished paths
  // PATHS: handle {{.*}} 1 unfinished
  // PATHS-NEXT: 1 time, by ways that are not known to the call at line [[@LINE-8]]
}

int main(void) {
  for (int request = 0; request < 100; request++) {
    handle(request);
    // PATHS: main {{.*}} 1 unfinished
    // PATHS-NEXT: 1 time, from the loop at line [[#]] to the call at line [[@LINE-2]]
  }
  return 1;
  // CHECK: note: 2 paths in 2 functions began and never ended {{.*}} In 1 function some
}
