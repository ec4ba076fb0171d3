// Threads that run in turn have the same memory. Each tree fits the cap though together they do not,
// and none is charged for those before it.
//
// RUN: %case all:-O2
// ENV: PATHPROF_TREE_KB=256
// CALLS: run=12 leaf=3072
// EXPECT: not any(node["kind"] == "overflow" for node in tree)
#include <pthread.h>
#include <unistd.h>

#include "Inputs/work.h"

#define FOUR_TIMES(name, callee) \
  NOINLINE void name(void) { callee(), callee(), callee(), callee(), sink++; }
NOINLINE void leaf(void) { sink++; }
FOUR_TIMES(level1, leaf)
FOUR_TIMES(level2, level1)
FOUR_TIMES(level3, level2)
FOUR_TIMES(level4, level3)

void* run(void* unused) { return level4(), unused; }

int main(void) {
  for (int i = 0; i < 12; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, NULL);
    pthread_join(thread, NULL);
    usleep(1000);
  }
}
