// Two workers serve requests. The argument says why one request in 250 is slow.
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__((noinline))

enum { kWorkers = 2, kRequests = 5000, kOneIn = 250, kSmall = 256, kLarge = 1 << 21 };

struct Request {
  int flags;
  int key;
};

static unsigned char blob[kLarge];
static volatile unsigned sink;
static const char* cause;
pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t wanted, granted;
static atomic_int hogging;
static _Thread_local int entries, capacity = 1 << 30, large_replies;

APART static unsigned checksum(const volatile unsigned char* data, int size) {
  unsigned sum = 0;
  for (int i = 0; i < size; i++) sum = sum * 31 + data[i];
  return sum;
}

APART static void noteLargeReply(void) { large_replies++, sink++; }

APART static void rehash(void) {
  for (int i = 0; i < kLarge; i++) sink += i;
  entries = 0;
}

APART static void insert(int key) {
  sink += key;
  if (++entries >= capacity) rehash();
}

APART void handle(const struct Request* r) {
  int size = kSmall;
  if (r->flags & 1) {
#ifndef BRANCHLESS
    noteLargeReply();
#endif
    size = kLarge;
  }
  pthread_mutex_lock(&table_lock);
  sink++;
  pthread_mutex_unlock(&table_lock);
  insert(r->key);
  sink += checksum(blob, size);
}

// Takes the lock whenever a worker asks, so that the worker's next request must wait for it.
APART static void* compact(void* unused) {
  for (;;) {
    sem_wait(&wanted);
    pthread_mutex_lock(&table_lock);
    sem_post(&granted);
    usleep(20000);
    pthread_mutex_unlock(&table_lock);
  }
  return unused;
}

static void* hog(void* unused) {
  while (hogging) continue;
  return unused;
}

static void* serve(void* unused) {
  pthread_setname_np(pthread_self(), "worker");
  if (!strcmp(cause, "callee")) capacity = kOneIn;
  const int requests = hogging ? 40 * kRequests : kRequests;
  for (int i = 1; i <= requests; i++) {
    const int is_rare = i % kOneIn == 0;
    if (is_rare && !strcmp(cause, "lock")) sem_post(&wanted), sem_wait(&granted);
    handle(&(struct Request){is_rare && !strcmp(cause, "branch"), i});
  }
  return unused;
}

// All threads then share one CPU with a thread that never sleeps.
static void startHog(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  hogging = 1;
  pthread_t thread;
  pthread_create(&thread, 0, hog, 0);
}

int main(int argc, char** argv) {
  cause = argv[argc - 1];
  memset(blob, 1, sizeof blob);
  sem_init(&wanted, 0, 0);
  sem_init(&granted, 0, 0);
  pthread_t compactor, workers[kWorkers];
  pthread_create(&compactor, 0, compact, 0);
  if (!strcmp(cause, "preempted")) startHog();
  for (int i = 0; i < kWorkers; i++) pthread_create(&workers[i], 0, serve, 0);
  for (int i = 0; i < kWorkers; i++) pthread_join(workers[i], 0);
  hogging = 0;
}
