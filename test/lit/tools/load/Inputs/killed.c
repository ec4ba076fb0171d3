// The program of the live-*.gz samples. It writes some of its counts, and is then killed.
#include <pathprof.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static volatile int sink;

__attribute__((noinline)) static int classify(int n) {
  if (n % 10 == 0) return getppid();
  if (n % 2 == 0) return getuid();
  return 0;
}

__attribute__((noinline)) static int twice(int n) { return 2 * n; }

static int (*volatile targets[])(int) = {twice, abs};

static void* work(void* unused) {
  for (int n = 0; n < 30; ++n) sink = targets[n % 3 == 0](n);
  return unused;
}

__attribute__((noinline)) static void classify_all(int count) {
  for (int n = 0; n < count; ++n) sink = classify(n);
}

int main(void) {
  for (int round = 0; round < 2; ++round) {
    classify_all(sink = 100);
    if (round == 0) pathprof_dump();
  }
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
  return system("kill -9 $PPID");
}
