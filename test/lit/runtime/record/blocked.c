// Waiting goes to the call that waited, in its own context and off the CPU, even where that call
// has been short a hundred thousand times.
//
// RUN: %case all:-O2 time:-O0
// EXPECT: stack("main;brief;wait_for", "total_ns") >= 10 * ms
// EXPECT: stack("main;patient;wait_for", "total_ns") >= 100 * ms
// EXPECT: f("patient")["cpu_ns"] < f("patient")["total_ns"] - 50 * ms
// EXPECT: stack("main;check;poll") == 100001 and stack("main;check;poll", "total_ns") >= 180 * ms
// EXPECT: wall_ns >= 310 * ms and abs(wall_ns - elapsed_ns) < elapsed_ns / 10
#include <poll.h>
#include <stddef.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink;

NOINLINE void wait_for(int milliseconds) { sink = poll(NULL, 0, milliseconds); }
NOINLINE void brief(void) { wait_for(10), sink++; }
NOINLINE void patient(void) { wait_for(100), sink++; }
NOINLINE void check(int milliseconds) { sink += poll(NULL, 0, milliseconds); }

int main(void) {
  brief();
  patient();
  for (int i = 0; i <= 100000; i++) check(i == 90000 ? 200 : 0);
}
