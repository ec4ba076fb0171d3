// A thread that has had no event for a long time is found, and waiting is not taken for CPU time.
// Eight threads block, and one hangs in a loop whose earlier calls were too short to be clocked.
//
// RUN: %scratch && %cc -O2 -g -pthread %s -o app
// RUN: PATHPROF_LIVE=1 ./app 'pathprof-show --json > live.json'
// DEFINE: %{of} = jq -e 'INDEX(.functions[]; .name) as $f |
//
// RUN: %{of} $f.pthread_cond_wait | .self_ns > 3e9 and .self_cpu_ns < 1e8' live.json
// RUN: %{of} $f.spin | .self_ns > 4e8 and .self_cpu_ns > 1e8 and .longest_ns > 4e8' live.json
// RUN: %{of} $f.hang.self_ns < $f.spin.self_ns / 10' live.json
// RUN: %{of} .summary.cpu_ns < $f.spin.self_cpu_ns + 2e8' live.json

#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static volatile int forever;

static void* idle(void* unused) {
  pthread_mutex_lock(&lock);
  for (;;) pthread_cond_wait(&never, &lock);
}

__attribute__((noinline)) static void spin(void) {
  while (forever) continue;
}

static void* hang(void* unused) {
  for (int i = 0;; i++) {
    forever = i == 1000;
    spin();
  }
}

int main(int argc, char** argv) {
  pthread_t thread;
  for (int i = 0; i < 8; i++) pthread_create(&thread, 0, idle, 0);
  pthread_create(&thread, 0, hang, 0);
  clockid_t clock;
  pthread_getcpuclockid(thread, &clock);
  struct timespec used = {0};
  for (int naps = 0; naps < 6 || (used.tv_sec == 0 && used.tv_nsec < 200000000); naps++) {
    usleep(100000);
    clock_gettime(clock, &used);
  }
  return argc != 2 || system(argv[1]) != 0;
}
