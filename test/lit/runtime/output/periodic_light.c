// Periodic writes in mode `light` lose and double no count, and leave each thread's time where it
// was spent: one thread is asleep at every write, and one is in a long call of code with no polls.
//
// RUN: %scratch && PATHPROF_MODE=light %cc -O2 -g %s -o prog
// RUN: PATHPROF_RATE=1 PATHPROF_EVERY=10ms PATHPROF_FILE='all/%%t{%%s}.profpb' ./prog > calls
// RUN: for file in all/*; do pathprof-show --strict $file > /dev/null || exit; done
// RUN: pathprof-merge -o default.profpb all
// RUN: %expect "f('work')['calls'] == $(cat calls)" 'outside_ns < wall_ns / 5' \
// RUN:   'f("sleeper")["total_ns"] > wall_ns / 5' 'f("spinner")["total_ns"] > wall_ns / 5'
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static volatile int sink, is_over;
static pthread_barrier_t started;
static int ends[2];

__attribute__((noinline)) void work(void) { sink++; }

__attribute__((noinline, no_profile_instrument_function)) void spin(void) {
  while (!is_over) {
  }
}

void* spinner(void* unused) {
  pthread_barrier_wait(&started);
  spin();
  return unused;
}

void* sleeper(void* unused) {
  char byte;
  pthread_barrier_wait(&started);
  return read(ends[0], &byte, 1) == 0 ? unused : NULL;
}

int main(void) {
  pthread_t threads[2];
  if (pipe(ends) != 0) return 1;
  pthread_barrier_init(&started, NULL, 3);
  pthread_create(&threads[0], NULL, spinner, NULL);
  pthread_create(&threads[1], NULL, sleeper, NULL);
  pthread_barrier_wait(&started);
  int calls = 0;
  for (; calls < 150; calls++) usleep(2000), work();
  is_over = 1;
  close(ends[1]);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  printf("%d\n", calls);
}
