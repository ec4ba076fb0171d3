// A goto and a switch each jump into the middle of a loop, so the loops have several entries and no
// single header.
//
// RUN: %case
// CALLS: two_doors=100 left=450 right=500 unrolled=40 unit=820

#include <stdio.h>
#define NOINLINE __attribute__((noinline))
static volatile unsigned sink;

NOINLINE void left(void) { sink += 1; }
NOINLINE void right(void) { sink *= 3; }
NOINLINE void unit(void) { sink += 7; }
NOINLINE void two_doors(int side_door, int laps) {
  if (side_door) goto middle;
  do {
    left();
  middle:
    right();
  } while (--laps);
}
// Calls unit exactly n times, for n above zero.
NOINLINE void unrolled(int n) {
  switch (n % 3) {
    while (n > 0) {
      case 0:
        unit();
        n--;
      case 2:
        unit();
        n--;
      case 1:
        unit();
        n--;
    }
  }
}
int main(void) {
  for (int i = 0; i < 100; i++) two_doors(i & 1, 5);
  for (int n = 1; n <= 40; n++) unrolled(n);
  printf("%u\n", sink);
}
