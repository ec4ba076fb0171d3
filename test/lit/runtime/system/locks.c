// Each C library has its own way to say that a lock is taken.
//
// UNSUPPORTED: glibc2.17
// RUN: %scratch && for flags in -O2 '-O2 -static'; do rm -f default.profpb && \
// RUN:   %cc $flags %s -o prog && PATHPROF_TRACE=1 ./prog && %packets ALL || exit; done
// ALL: {(w.lock.symbol, w.stack.split(";")[-1]) for w in waits if "hold" in w.releaser} == {("mutex", "pthread_mutex_lock"), ("written", "pthread_rwlock_rdlock"), ("was_read", "pthread_rwlock_wrlock")}
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t written = PTHREAD_RWLOCK_INITIALIZER, was_read = PTHREAD_RWLOCK_INITIALIZER;
static atomic_int stage;

static void await(int wanted) {
  while (stage < wanted) usleep(100);
}

static void* hold(void* unused) {
  pthread_mutex_lock(&mutex), pthread_rwlock_wrlock(&written), pthread_rwlock_rdlock(&was_read);
  stage = 1;
  await(2), usleep(200000), pthread_mutex_unlock(&mutex);
  await(3), usleep(200000), pthread_rwlock_unlock(&written);
  await(4), usleep(200000), pthread_rwlock_unlock(&was_read);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, hold, NULL);
  await(1);
  stage = 2, pthread_mutex_lock(&mutex);
  stage = 3, pthread_rwlock_rdlock(&written);
  stage = 4, pthread_rwlock_wrlock(&was_read);
  return pthread_join(thread, NULL);
}
