// A child takes over a tree whose frames are all on their fast paths, and forks with inlined and
// library frames open, as does its own child. Each call is counted once.
//
// RUN: %case 'all:-O2 -g' time:-O0
// BUILD: $PLAIN_CC -DLIBRARY -c $SRC -o library.o && $CC $SRC library.o -o prog
// CALLS: main=1 serve=1 apply=11000 request=11000 inlined=11000 leaf=33000 pointed=11000 fork=3
// EXPECT: stack("main;serve;apply;request") == 11000 and f("getppid")["calls"] == 11000
// EXPECT: processes == 4 and f("main")["total_ns"] <= wall_ns <= elapsed_ns
#include <sys/wait.h>
#include <unistd.h>

#include "Inputs/work.h"

void apply(void (*callback)(int), int argument);

#ifdef LIBRARY
void apply(void (*callback)(int), int argument) { callback(argument); }
#else
static int generation;

NOINLINE void leaf(void) { sink++; }
NOINLINE void pointed(void) { sink += getppid(); }
static void (*volatile pointer)(void) = pointed;

// The first process makes 5000 requests. Its children, forked in its 2000th and 4000th, make the
// 3000 and 1000 that are left, and the first child's child makes 2000.
static inline __attribute__((always_inline)) void inlined(int number) {
  for (volatile int i = 0; i < 3; i++) leaf();
  pointer();
  const int forks =
      generation == 0 ? number == 2000 || number == 4000 : generation == 1 && number == 3000;
  if (forks) fork() == 0 ? generation++ : wait(NULL);
}

void request(int number) { inlined(number); }

NOINLINE void serve(void) {
  for (int number = 1; number <= 5000; number++) apply(request, number);
}

int main(void) { serve(); }
#endif
