// Three ucontext fibers interleave their calls and are resumed by a new thread each round, so
// frames end out of order and on another thread.
//
// RUN: %case
// CALLS: fiber_main=3 stage=60 give_way=60 round_robin=21

#include <pthread.h>
#include <stdio.h>
#include <ucontext.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink, finished;
static ucontext_t scheduler, fiber[3];
static char stacks[3][1 << 16] __attribute__((aligned(16)));

NOINLINE void give_way(int id) {
  swapcontext(&fiber[id], &scheduler);
  sink++;
}
NOINLINE void stage(int id, int i) {
  if (i & 1) sink += id;
  give_way(id);
  if (i & 2) sink += i;
}
NOINLINE void fiber_main(int id) {
  for (int i = 0; i < 20; i++) stage(id, i);
  finished++;
}
NOINLINE void* round_robin(void* unused) {
  for (int id = 0; id < 3; id++) swapcontext(&scheduler, &fiber[id]);
  return unused;
}
int main(void) {
  for (int id = 0; id < 3; id++) {
    getcontext(&fiber[id]);
    fiber[id].uc_stack = (stack_t){.ss_sp = stacks[id], .ss_size = sizeof stacks[id]};
    fiber[id].uc_link = &scheduler;
    makecontext(&fiber[id], (void (*)(void))fiber_main, 1, id);
  }
  while (finished < 3) {
    pthread_t t;
    if (pthread_create(&t, 0, round_robin, 0)) return 1;
    pthread_join(t, 0);
  }
  printf("%d\n", sink);
}
