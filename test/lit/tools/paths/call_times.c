// A path's time has that of its calls: of a call on the line of its test, in a macro, or behind a
// small function that others call too. A recursive call's time is that of the paths it takes.
//
// RUN: %case "all:-O0 -g" "all:-O2 -g"
//
// EXPECT: [p["count"] for p in by_time("handle")] == [1, 2, 997]
// EXPECT: by_time("handle")[0]["total_ns"] > 150 * ms and by_time("handle")[1]["total_ns"] > 20 * ms
// EXPECT: by_time("handle")[2]["total_ns"] < by_time("handle")[1]["total_ns"]
// EXPECT: 0.9 < sum(p["total_ns"] for p in by_time("descend")) / f("descend")["total_ns"] < 1.01
// EXPECT: by_time("descend")[0]["count"] == 1
//
// RUN: cd %t/1-all && pathprof-show --paths --function='^(handle|shared)$' | FileCheck %s
// CHECK:      handle
// CHECK-NEXT: path 3 1 time, ~{{.*}} of it in calls{{$}}
// CHECK:      request == 500: yes, 0.1%
// CHECK:      shared call_times.c
// CHECK-NEXT: of it in calls (shared with other paths, and divided by their counts)
#include <unistd.h>

#define APART __attribute__((noinline))
#define EITHER(test, first, second) ((test) ? (first) : (second))

volatile int last;
APART int note(int value) { return last = value; }
static int rest(int ms) { return usleep(1000 * ms); }

APART void handle(int request) {
  if (request == 500) rest(150);
  EITHER(request % 400 == 399, rest(10), note(request));
}

APART void shared(int flag) {
  if (flag) note(flag);
  rest(5);
}

APART void descend(int depth) {
  if (depth == 0) {
    rest(20);
  } else {
    descend(depth - 1);
    note(depth);
  }
}

int main(void) {
  for (int request = 0; request < 1000; request++) handle(request);
  shared(0);
  shared(1);
  descend(20);
}
