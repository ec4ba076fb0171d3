// A timer handler on an alternate stack interrupts a hot function at arbitrary instructions and
// enters that same function.
//
// RUN: %case
// CALLS: shared=2000100 from_handler=100

#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#define NOINLINE __attribute__((noinline))
static volatile int in_main, in_handler;
static volatile sig_atomic_t ticks;
static char other_stack[1 << 16];

NOINLINE void shared(volatile int* sum, int i) {
  if (i & 1)
    *sum += 2;
  else
    *sum += 1;
}
NOINLINE void from_handler(void) {
  shared(&in_handler, ticks);
  ticks++;
}
// Only the first hundred signals do any work.
static void on_alarm(int sig) {
  (void)sig;
  if (ticks < 100) from_handler();
}
int main(void) {
  struct sigaction action = {.sa_handler = on_alarm, .sa_flags = SA_ONSTACK | SA_RESTART};
  if (sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, 0)) return 1;
  sigaction(SIGALRM, &action, 0);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, 0);
  for (int i = 0; i < 2000000; i++) shared(&in_main, i);
  while (ticks < 100) {
  }
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, 0);
  printf("%d %d\n", in_main, in_handler);
}
