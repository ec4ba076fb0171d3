// A call that has been short a thousand times hangs, until a signal ends the program. The hang goes
// to the frame that hung, also if handlers have run in the meantime.
//
// RUN: %case 'all:-O2 -g'
// WITH leaf: stack("main;survey;leaf", "self_ns") >= 250 * ms
// WITH inlined: stack("main;survey;holder;inlined", "self_ns") >= 250 * ms
// WITH blocked: stack("main;survey;blocked;poll", "self_ns") >= 250 * ms
// WITH blocked: f("poll")["self_cpu_ns"] < 100 * ms
// WITH thread: stack("survey;leaf", "self_ns") >= 250 * ms
// WITH handlers: stack("main;survey;leaf", "self_ns") >= 250 * ms
// WITH handlers: on_signal=3
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "Inputs/work.h"

#define FOR_EVER (1L << 60)

NOINLINE void leaf(long rounds) { WORK(rounds); }
static inline __attribute__((always_inline)) void inlined(long rounds) { WORK(rounds); }
NOINLINE void holder(long rounds) { inlined(rounds), sink++; }
NOINLINE void blocked(long rounds) { sink += poll(NULL, 0, rounds == FOR_EVER ? -1 : 0); }

void on_signal(int number) {
  static volatile int times;
  if (++times == 3) _exit(0);
}

static void interrupt_every(long ns) {
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGINT};
  timer_create(CLOCK_MONOTONIC, &event, &timer);
  timer_settime(timer, 0, &(struct itimerspec){{0, ns}, {0, ns}}, NULL);
}

NOINLINE void* survey(void* how) {
  const char letter = *(char*)how;
  for (volatile int i = 0;; i++) {
    if (i == 1000) interrupt_every(letter == 'h' ? 150000000 : 450000000);
    const long rounds = i == 1000 ? FOR_EVER : 3;
    letter == 'i' ? holder(rounds) : letter == 'b' ? blocked(rounds) : leaf(rounds);
  }
}

int main(int argc, char** argv) {
  if (argv[1][0] == 'h') signal(SIGINT, on_signal);
  if (argv[1][0] != 't') survey(argv[1]);
  pthread_t thread;
  pthread_create(&thread, NULL, survey, argv[1]);
  pthread_join(thread, NULL);
}
