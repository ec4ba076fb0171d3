// The program of the sample-*.profpb files, and of tests that need a real run.
#include <stdio.h>
#include <stdlib.h>

static volatile int sink;

// Once it is inlined twice, one increment stands for its counter twice over: a Sum.
static void tally(void) { sink++; }

__attribute__((noinline)) static int classify(int n) {
  tally();
  tally();
  if (n % 10 == 0) return puts("ten");
  if (n % 2 == 0) return putchar('.');
  return 0;
}

int main(int argc, char** argv) {
  for (int n = 0; n < atoi(argv[1]); ++n) classify(n);
  return argc > 2;
}
