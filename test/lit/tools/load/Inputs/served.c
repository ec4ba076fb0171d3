// The program of the clocked-*.gz and light-*.gz samples. It dumps after each of its rounds, and its
// first request waits for a lock that another thread holds.
#include <pathprof.h>
#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t is_held;
static volatile int sink;

static void* hold(void* unused) {
  pthread_mutex_lock(&table_lock);
  pthread_barrier_wait(&is_held);
  usleep(50000);
  pthread_mutex_unlock(&table_lock);
  return unused;
}

__attribute__((noinline)) static void serve(int request) {
  pthread_mutex_lock(&table_lock);
  for (int step = 0; step <= request % 4; ++step) sink = getppid();
  pthread_mutex_unlock(&table_lock);
}

int main(void) {
  pthread_t holder;
  pthread_barrier_init(&is_held, NULL, 2);
  pthread_create(&holder, NULL, hold, NULL);
  pthread_barrier_wait(&is_held);
  for (int round = 0; round < 3; ++round) {
    for (int request = 0; request < 20; ++request) serve(request);
    pathprof_dump();
  }
  return pthread_join(holder, NULL);
}
