// The trace has each thread's clocked calls, samples and waits. A full ring keeps the latest, and
// neither a crash nor SIGKILL loses it.
//
// RUN: %scratch && %cc -O2 -pthread %s -o prog && export PATHPROF_TRACE=1
// RUN: PATHPROF_FILE=whole ./prog && %packets WHOLE whole
// WHOLE: (m := next(each for each in traces if each.main)).dropped == 0
// WHOLE: len(m.having("ENTER", "main;request")) == len(m.having("LEAVE", "main;request")) == 200
// WHOLE: len(m.having("ENTER", "tiny")) < 1000
// WHOLE: sum(event[3] for event in m.having("BLOCKED", "nap;usleep")) >= 25 * ms
//
// A short function that is once long is seen by its stall.
// WHOLE: max(e[3] for e in m.having("SAMPLE", "tiny") + m.having("OWN_SAMPLE", "tiny")) >= 20 * ms
//
// WHOLE: (ended := next(each for each in traces if each.thread_name == "ended")).events[-1][0] == "END"
// WHOLE: (idle := next(each for each in traces if each.thread_name == "idle")).last == "idle;pause"
// WHOLE: idle.last_off_cpu_ns >= 20 * ms and idle.open == ["idle;pause", "idle"]
//
// RUN: PATHPROF_TRACE_KB=3 PATHPROF_FILE=latest ./prog && %packets LATEST latest
// LATEST: (m := next(each for each in traces if each.main)).dropped > 300
// LATEST: 120 <= len(m.events) <= 128 and m.having("LEAVE", "nap") and m.events[0][2] == m.start_unix_ns
//
// RUN: PATHPROF_FILE=crashed not --crash ./prog 11 && %packets DIED crashed
// RUN: PATHPROF_LIVE=1 PATHPROF_FILE=killed not --crash ./prog 9
// RUN: pathprof-merge killed.live.* -o merged && %packets DIED merged
// DIED: len((m := next(each for each in traces if each.main)).having("LEAVE", "request")) == 200
// DIED: m.last == "main;raise" and any(each.last == "idle;pause" for each in traces)
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "Inputs/spin.h"

static volatile int sink;
static pthread_barrier_t started;

NOINLINE void request(void) { spin(20), sink++; }
NOINLINE void nap(void) { sink = usleep(30000); }

NOINLINE void tiny(int is_long) {
  if (is_long) spin(50000);
  sink++;
}

static void* ended(void* unused) { return prctl(PR_SET_NAME, "ended"), unused; }

static void* idle(void* unused) {
  prctl(PR_SET_NAME, "idle");
  pthread_barrier_wait(&started);
  return pause(), unused;
}

int main(int argc, char** argv) {
  pthread_t thread;
  pthread_barrier_init(&started, NULL, 2);
  pthread_create(&thread, NULL, ended, NULL), pthread_join(thread, NULL);
  pthread_create(&thread, NULL, idle, NULL), pthread_barrier_wait(&started);
  for (int i = 0; i < 100000; i++) tiny(i == 99000);
  for (int i = 0; i < 200; i++) request();
  nap();
  if (argc > 1) raise(atoi(argv[1]));
}
