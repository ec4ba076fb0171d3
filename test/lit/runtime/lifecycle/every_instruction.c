// A signal handler enters profiled code after every single instruction of that same code, and of
// the profiler's slow paths beneath it.
//
// REQUIRES: x86_64
// RUN: %case
// CALLS: handler=3000 shared=3040 leaf=3040
// PATHS: sum(paths("shared")) == 3040
//
// The handler runs for as many steps as there are, so it does its work in only some of them, at
// another offset in each process.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
#define STEP(bit) \
  if (bits >> (bit) & 1) sink += (bit);
#define STEP4(bit) STEP(bit) STEP(bit + 1) STEP(bit + 2) STEP(bit + 3)
static volatile int sink, steps, left = 300, first;

NOINLINE void leaf(void) { sink = getppid() > 0; }
static void (*volatile indirect)(void) = leaf;

// Has too many paths for an array.
NOINLINE void shared(unsigned bits) { STEP4(0) STEP4(4) STEP4(8) STEP4(12) STEP4(16) indirect(); }

NOINLINE void handler(void) { shared(left-- % 4); }

static void on_step(int number) {
  if (steps++ % 10 == first && left > 0) handler();
}

#define FLAGS(change) \
  __asm__ volatile("sub $128, %%rsp; pushf; " change ", (%%rsp); popf; add $128, %%rsp" ::: "cc")

int main(void) {
  signal(SIGTRAP, on_step);
  for (first = 0; first < 10; first++) {
    int status;
    if (fork() != 0) {
      wait(&status), printf("%d\n", status), fflush(stdout);
      continue;
    }
    FLAGS("orq $0x100");
    for (int i = 0; i < 4; i++) shared(i);
    FLAGS("andq $~0x100");
    while (left > 0) handler();
    exit(0);
  }
}
