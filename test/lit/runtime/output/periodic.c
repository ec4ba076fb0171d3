// PATHPROF_EVERY writes while the program runs, in every mode, and counts everything once.
//
// RUN: %scratch && export PATHPROF_EVERY=10ms
// DEFINE: %{run} = rm -rf default.profpb* && ./prog
// DEFINE: %{whole} = %expect work=$(cat calls) 'processes == 1' 'endings == ["exit 0"]'
// DEFINE: %{described} = pathprof-show --strict --packets | grep -c ' schema' | grep -x
//
// Each way goes on until it has seen its profile grow five times. `idle` enters no function.
// RUN: for mode in edges paths time all; do PATHPROF_MODE=$mode %cc -O2 -g %s -o prog && \
// RUN:   for way in busy sleepy idle threads; do %{run} $way > calls && %{whole} && %{described} 2 || exit; done; \
// RUN:   %{run} fork > calls && %expect work=$(cat calls) 'processes == 2' && %{described} 2 || exit; done
//
// The many threads are written a few at a time, and the pieces of a write are one dump.
// RUN: %{run} threads > calls && pathprof-show --runs --json \
// RUN:   | jq -e '.runs[0] | .writes > (.dumps | length) and .dumps[-1].dump == (.dumps | length)'
//
// What was written outlasts SIGKILL, and the live file has just the rest.
// RUN: rm default.profpb && not --crash ./prog busy killed > calls
// RUN: %expect "0 < f('work')['calls'] <= $(cat calls)" 'endings == ["dump"]'
// RUN: rm default.profpb && PATHPROF_LIVE=1 not --crash ./prog threads killed > calls
// RUN: %expect work=$(cat calls) 'endings == ["killed"]'
//
// RUN: export PATHPROF_CLOCK=work PATHPROF_TRACE=1 && %{run} threads > calls && %{whole}
// RUN: %expect "f('work')['latency']['count'] == $(cat calls)"
// RUN: unset PATHPROF_CLOCK PATHPROF_TRACE
//
// A file that is moved, deleted or emptied is begun again, also once the runtime holds it open.
// RUN: for way in rename held_rename; do %{run} $way > calls && %{described} 2 && \
// RUN:   pathprof-show --strict old > /dev/null && cat default.profpb >> old && \
// RUN:   %expect --profile=old work=$(cat calls) || exit; done
// RUN: for way in unlink truncate; do %{run} $way > calls && %{described} 2 && \
// RUN:   %expect "0 < f('work')['calls'] < $(cat calls)" 'threads[0]["count"] == 1' || exit; done
//
// While there is no room, one line says so, and the counts wait.
// RUN: %{run} full 2>&1 > calls | grep 'cannot write .*: File too large' | count 1 && %{whole}
//
// The pause is the profiler's time, and touches neither errno nor the registers of the program.
// RUN: %{run} busy > calls && %expect 'f("[pathprof]")["self_ns"] > 0'
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#define INLINE static inline __attribute__((always_inline))
enum { kWrites = 5, kThreads = 48 };
static const char kProfile[] = "default.profpb";
static atomic_long calls;
static atomic_bool is_done;

__attribute__((noinline)) double work(double value) { return calls++, value + 1; }

INLINE long sizeOfProfile(void) {
  struct stat status;
  return stat(kProfile, &status) == 0 ? status.st_size : 0;
}

INLINE void awaitWrites(int calls_a_turn, int sleeps) {
  for (long writes = 0, size = sizeOfProfile(); writes < kWrites;) {
    double value = errno = 0;
    for (int i = 0; i < calls_a_turn; i++) value = work(value);
    if (value != calls_a_turn || errno != 0) abort();
    if (sleeps) usleep(1000);
    if (sizeOfProfile() != size) size = sizeOfProfile(), writes++;
  }
}

static void* worker(void* unused) {
  do work(0), usleep(20000);
  while (!is_done);
  return unused;
}

static void withThreads(void) {
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; i++) pthread_create(&threads[i], NULL, worker, NULL);
  awaitWrites(10, 1), awaitWrites(10, 1);
  is_done = 1;
  for (int i = 0; i < kThreads; i++) pthread_join(threads[i], NULL);
}

// Some of a run fits, and then none.
static void withNoRoom(void) {
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){300, limit.rlim_max});
  for (int more = 50; more > 0; more -= sizeOfProfile() != 0) work(0), usleep(1000);
  setrlimit(RLIMIT_FSIZE, &limit);
}

int main(int argc, char** argv) {
#define ON(name) if (strstr(argv[1], name) != NULL)
  alarm(120);
  work(0);
  ON("held") setuid(getuid());
  ON("full") withNoRoom();
  if (strcmp(argv[1], "busy") == 0) {
    awaitWrites(1000, 0);
  } else if (strcmp(argv[1], "idle") == 0) {
    awaitWrites(0, 1);
  } else if (strcmp(argv[1], "threads") == 0) {
    withThreads();
  } else {
    awaitWrites(10, 1);
  }
  ON("rename") rename(kProfile, "old"), awaitWrites(10, 1);
  ON("unlink") unlink(kProfile), awaitWrites(10, 1);
  ON("truncate") truncate(kProfile, 0), awaitWrites(10, 1);
  ON("fork") {
    if (fork() != 0) return wait(NULL) < 0;
    alarm(120);
    awaitWrites(10, 1);
  }
  printf("%ld\n", calls), fflush(stdout);
  if (argc > 2) raise(SIGKILL);
}
