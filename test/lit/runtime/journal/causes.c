// Four causes of slow calls in a threaded server, each of which can be told from what is recorded.
// On a busy machine other calls are slow too, so the claims are of the bands of long calls.
//
// RUN: %scratch && %cc -O2 -g -pthread %s -o prog && export PATHPROF_CLOCK=handle
//
// A rare branch makes a shared callee long. One path is taken by just those calls.
// RUN: PATHPROF_FILE=branch ./prog b && %packets BRANCH branch
// BRANCH: (h := latency("handle")).count == h.sum("counted_calls") == 4000
// BRANCH: sorted(h.sum("paths").values()) == [8, 3992]
// BRANCH: h.sum("paths", 1500 * us)[min(h.sum("paths"), key=h.sum("paths").get)] == 8
// BRANCH: h.sum("time", 1500 * us)["checksum"] >= 16 * ms and h.sum("clocked")["checksum"] == 4000
// BRANCH: h.slowest[0].ns == h.longest and h.slowest[0].stack == "serve;handle"
// BRANCH: h.slowest[0].paths.total() == 1 and h.slowest[0].call.thread_name == "worker"
//
// RUN: PATHPROF_FILE=callee ./prog c && %packets CALLEE callee
// CALLEE: (h := latency("handle")).sum("clocked", 1500 * us)["rehash"] == 8
// CALLEE: h.sum("time", 1500 * us)["rehash"] >= 16 * ms
//
// The lock is taken two calls down, where nothing else is clocked.
// RUN: PATHPROF_FILE=lock ./prog l && %packets LOCK lock
// LOCK: (h := latency("handle")).sum("blocked", 1500 * us)["pthread_mutex_lock"] >= 8 * ms
//
// RUN: PATHPROF_FILE=preempted ./prog p && %packets PREEMPTED preempted
// PREEMPTED: (h := latency("handle")).sum("preempted", 500 * us).total() >= 4 * ms
// PREEMPTED: h.sum("preempted", 500 * us).total() >= 10 * h.sum("blocked", 500 * us).total()
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "Inputs/spin.h"

static char cause;
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int workers = 2;
static volatile int sink;

NOINLINE void checksum(int microseconds) { spin(microseconds), sink++; }
NOINLINE void rehash(void) { spin(2000), sink++; }
NOINLINE void lock(void) { sink += pthread_mutex_lock(&table_lock); }
NOINLINE void look_up(void) { lock(), sink++, pthread_mutex_unlock(&table_lock); }

NOINLINE void handle(int flags) {
  int size = 2;
  if (flags & 1) size = 2000, sink++;
  checksum(size);
  if (flags & 2) rehash();
  look_up();
}

// It takes the lock, has the worker go on, and only then is slow.
static void* hold(void* is_held) {
  pthread_mutex_lock(&table_lock);
  atomic_store((atomic_int*)is_held, 1);
  usleep(10000);
  return pthread_mutex_unlock(&table_lock), NULL;
}

static void* hog(void* unused) {
  while (atomic_load(&workers) != 0) {
  }
  return unused;
}

static void* serve(void* unused) {
  pthread_setname_np(pthread_self(), "worker");
  for (int i = 1; i <= (cause == 'p' ? 10000 : 2000); i++) {
    const int is_rare = i % 500 == 0;
    if (is_rare && cause == 'l') {
      pthread_t holder;
      atomic_int is_held = 0;
      pthread_create(&holder, NULL, hold, &is_held);
      while (!atomic_load(&is_held)) sched_yield();
      pthread_detach(holder);
    }
    handle(!is_rare ? 0 : cause == 'b' ? 1 : cause == 'c' ? 2 : 0);
  }
  atomic_fetch_sub(&workers, 1);
  return unused;
}

int main(int argc, char** argv) {
  cause = argv[1][0];
  pthread_t threads[2];
  if (cause == 'p') {
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    workers = 1;
  }
  pthread_create(&threads[0], NULL, cause == 'p' ? hog : serve, NULL);
  pthread_create(&threads[1], NULL, serve, NULL);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
}
