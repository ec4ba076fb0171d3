// backtrace() finds as many frames as in the plain build, so a logger still names the right caller.
//
// RUN: %case
// CALLS: handle=100
#include <execinfo.h>
#include <stdio.h>

static volatile unsigned sink;

__attribute__((noinline)) static int depth(void) {
  void* frames[32];
  return backtrace(frames, 32);
}

#define MIX(x) sink = sink * 31 + (x);
#define MIX4(x) MIX(x) MIX(x + 1) MIX(x + 2) MIX(x + 3)

// Just too large for clang to inline.
int handle(unsigned x) {
  MIX4(x) MIX4(x + 4) MIX4(x + 8) MIX4(x + 12);
  const int frames = depth();
  sink++;
  return frames;
}

int main(int argc, char** argv) {
  const int base = depth();
  int frames = 0;
  for (int i = 0; i < 100 * argc; i++) frames = handle(i);
  printf("%d\n", frames - base);
}
