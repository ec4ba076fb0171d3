// A signal handler adds to a counter that the interrupted code has loaded and not yet stored.
//
// The emulator delivers signals only between its blocks, unless each has one instruction.
// RUN: export QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1
// RUN: %scratch && PATHPROF_MODE=paths %cc -O2 %s -o prog
// RUN: %run ./prog >printed && %expect "shared=$(cat printed)"
//
// Without the runtime's help, counts are lost.
// RUN: rm default.profpb && PATHPROF_SIGNALS=0 %run ./prog >printed
// RUN: %expect "f('shared')['calls'] < $(cat printed)"
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

static volatile long signals;

__attribute__((noinline)) void shared(void) { __asm__ volatile(""); }

static void on_signal(int number) { shared(), signals++; }

int main(void) {
  long calls = 0;
  // The program is shown its own handler, and can call what the kernel has.
  signal(SIGPROF, on_signal);
  if (signal(SIGPROF, on_signal) != on_signal) return 1;
  struct sigaction found;
  int (*volatile unseen)(int, const struct sigaction*, struct sigaction*) = sigaction;
  unseen(SIGPROF, NULL, &found);
  found.sa_handler(SIGPROF);

  signal(SIGALRM, on_signal);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
  for (; signals < 400; calls++) shared();
  signal(SIGALRM, SIG_IGN);
  printf("%ld\n", calls + signals);
}
