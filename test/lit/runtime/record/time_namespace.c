// The program enters a time namespace, where the clock is so many seconds off and the tick word
// stands still. No time is lost or made up, and the profile says that sampling stopped.
//
// REQUIRES: time-namespace
// RUN: %case all:-O2
// CALLS: tiny=400000
// EXPECT: f("tiny")["clocked_calls"] < 4000 and f("main")["longest_ns"] <= wall_ns
// EXPECT: f("usleep")["self_ns"] >= 200 * ms and wall_ns <= elapsed_ns < 50000 * 1000 * ms
// EXPECT: noted("tick stopped")
// WITH 100000: phase=2
// WITH 0: phase=2
// WITH -5: phase=2
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include "Inputs/work.h"

NOINLINE void tiny(void) { sink++; }

NOINLINE void phase(void) {
  for (int i = 0; i < 200000; i++) tiny();
  usleep(100000);
}

int main(int argc, char** argv) {
  phase();
  unshare(CLONE_NEWTIME);
  dprintf(open("/proc/self/timens_offsets", O_WRONLY), "monotonic %s 0\n", argv[1]);
  setns(open("/proc/self/ns/time_for_children", O_RDONLY), CLONE_NEWTIME);
  phase();
}
