// 100,000 short threads with 16 KiB stacks, four at a time. Memory follows the number alive, and
// the last one has the stack to write the profile.
//
// RUN: %case all:-O2
// CALLS: job=100001
// EXPECT: sum(thread["count"] for thread in threads) == 100002
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void* job(void* last) {
  if (last != NULL) exit(0);
  return NULL;
}

static long mapped_megabytes(void) {
  long pages = 0;
  FILE* file = fopen("/proc/self/statm", "r");
  fscanf(file, "%ld", &pages);
  fclose(file);
  return pages / 256;
}

int main(void) {
  pthread_attr_t small;
  pthread_t threads[4];
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 16 << 10);
  const long before = mapped_megabytes();
  for (int round = 0; round < 25000; round++) {
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], &small, job, NULL);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
  }
  printf("%s\n", mapped_megabytes() - before < 200 ? "bounded" : "growing");
  pthread_create(threads, &small, job, &small);
  pthread_join(threads[0], NULL);
}
