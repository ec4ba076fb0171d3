// After exit, no function that is still open finishes its path, but nothing that ran is shown as 0.
// RUN: %scratch && %cc -O2 -g %s -o app && ./app
// RUN: pathprof-show --annotate | grep -v '//' | FileCheck %s
#include <stdlib.h>

static volatile int last = 7;

__attribute__((noinline)) void stop(void) { exit(0); }

__attribute__((noinline)) void handle(int request) {
  if (request == last) stop();
  // CHECK:      >=8 [[@LINE-1]] if (request == last) stop();
  // CHECK-NEXT: ^ ~87.5% -> {{[0-9]+}}, ~12.5% -> [[@LINE-2]]:
}

int main(void) {
  if (last > 0) {
    last += 0;
    // CHECK: >=1 [[@LINE-1]] last += 0;
    for (int request = 0; request < 100; request++) handle(request);
  }
  return 1;
  // CHECK: note: {{.*}} began and never ended
}
