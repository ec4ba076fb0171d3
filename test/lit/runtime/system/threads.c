// A thread's life ends with the thread, also if its first profiled code runs under a cleanup handler.
// The program's own handlers and keys still work.
//
// RUN: %case all:-O2 'time:-O2 -static' 'all:-O2 -static -DKEYS'
// BUILD: $PLAIN_CC -c -DPLAIN $SRC -o plain.o && $CC $SRC plain.o -o prog
// CALLS: work=4
// EXPECT: len(threads) == 5 and min(t['wall_ns'] for t in threads if t['main']) >= 200 * ms
// EXPECT: max(t['wall_ns'] for t in threads if not t['main']) < elapsed_ns - 199 * ms
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void* work(void* leaves);

#ifdef PLAIN
static void say(void* text) { puts(text); }

void* guarded(void* leaves) {
  pthread_cleanup_push(say, "outer");
  pthread_cleanup_push(say, "inner");
  work(leaves);
  pthread_cleanup_pop(0);
  pthread_cleanup_pop(1);
  return NULL;
}
#else
void* guarded(void* leaves);

__attribute__((noinline)) void* work(void* leaves) {
#ifdef KEYS
  pthread_key_t key;
  if (pthread_key_create(&key, free) != 0 || pthread_setspecific(key, malloc(1)) != 0) abort();
#endif
  if (leaves != NULL) pthread_exit(NULL);
  return NULL;
}

int main(void) {
  for (long i = 0; i < 4; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, i < 2 ? work : guarded, (void*)(i % 2));
    pthread_join(thread, NULL);
  }
  return usleep(200000);
}
#endif
