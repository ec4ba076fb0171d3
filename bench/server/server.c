// A server that mostly sleeps, for bench/production. Workers take requests from a queue, and short
// threads and processes come and go beside them.
//
//   server serve SECONDS WORKERS   prints the requests handled, and the longest one in µs of CPU
//   server children N              has N children, one after another, each handle a burst
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

enum { kMostWorkers = 1024, kRequestsASecond = 100, kBurst = 500 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_request = PTHREAD_COND_INITIALIZER;
static int queued, is_closing;
static atomic_long handled, longest_ns;
static volatile uint64_t sink;

static uint64_t draw(uint64_t* state) {
  *state = *state * 6364136223846793005 + 1442695040888963407;
  return *state >> 33;
}

// Requests are random expressions, so that each thread has a call tree of some size.
NOINLINE uint64_t evaluate(uint64_t* state, int depth);

NOINLINE uint64_t sum(uint64_t* state, int depth) {
  const uint64_t left = evaluate(state, depth);
  return left + evaluate(state, depth);
}

NOINLINE uint64_t product(uint64_t* state, int depth) {
  const uint64_t left = evaluate(state, depth);
  return left * evaluate(state, depth);
}

NOINLINE uint64_t greatest(uint64_t* state, int depth) {
  uint64_t most = 0;
  for (uint64_t left = 1 + draw(state) % 3; left > 0; left--) {
    const uint64_t value = evaluate(state, depth);
    if (value > most) most = value;
  }
  return most;
}

uint64_t evaluate(uint64_t* state, int depth) {
  const uint64_t choice = draw(state);
  if (depth == 0) return choice;
  if (choice % 3 == 0) return sum(state, depth - 1);
  return choice % 3 == 1 ? product(state, depth - 1) : greatest(state, depth - 1);
}

NOINLINE void handle(int depth) {
  uint64_t state = handled++ + getpid();
  sink = evaluate(&state, depth);
}

static long nanoseconds(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void* work(void* unused) {
  for (;;) {
    pthread_mutex_lock(&mutex);
    while (queued == 0 && !is_closing) pthread_cond_wait(&has_request, &mutex);
    if (queued == 0) return pthread_mutex_unlock(&mutex), unused;
    queued--;
    const long start_ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    pthread_mutex_unlock(&mutex);
    handle(8);
    const long ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start_ns;
    if (ns > longest_ns) longest_ns = ns;
  }
}

static void* doChore(void* unused) { return handle(4), unused; }

static void enqueue(int requests) {
  pthread_mutex_lock(&mutex);
  queued += requests;
  is_closing = requests == 0;
  pthread_mutex_unlock(&mutex);
  requests == 0 ? pthread_cond_broadcast(&has_request) : pthread_cond_signal(&has_request);
}

static void serve(long seconds, long worker_count) {
  static pthread_t workers[kMostWorkers];
  for (int i = 0; i < worker_count; i++) pthread_create(&workers[i], NULL, work, NULL);
  const long end_ns = nanoseconds(CLOCK_MONOTONIC) + seconds * 1000000000;
  for (long turn = 1; nanoseconds(CLOCK_MONOTONIC) < end_ns; turn++) {
    usleep(1000000 / kRequestsASecond);
    enqueue(1);
    pthread_t chore;
    if (turn % 10 == 0 && pthread_create(&chore, NULL, doChore, NULL) == 0) {
      pthread_join(chore, NULL);
    }
    if (turn % 500 != 0) continue;
    if (fork() == 0) handle(4), _exit(0);
    if (wait(NULL) > 0) handled++;
  }
  enqueue(0);
  for (int i = 0; i < worker_count; i++) pthread_join(workers[i], NULL);
  printf("%ld %ld\n", handled, longest_ns / 1000);
}

// The second thread has to wait for the lock.
static void* handleBurst(void* unused) {
  pthread_mutex_lock(&mutex);
  for (int i = 0; i < kBurst; i++) handle(i % 3);
  return pthread_mutex_unlock(&mutex), unused;
}

static void runChildren(long count) {
  for (; count > 0; count--) {
    if (fork() == 0) {
      pthread_t other;
      pthread_create(&other, NULL, handleBurst, NULL);
      handleBurst(NULL);
      _exit(pthread_join(other, NULL));
    }
    wait(NULL);
  }
}

int main(int argc, char** argv) {
  const long first = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
  const long second = argc > 3 ? strtol(argv[3], NULL, 10) : 0;
  if (argc == 3 && strcmp(argv[1], "children") == 0) return runChildren(first), 0;
  if (argc != 4 || second < 1 || second > kMostWorkers) return 2;
  serve(first, second);
}
