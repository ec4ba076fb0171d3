// The program of sample-1.0.profpb, and of tests that need a real run.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static int classify(int n) {
  if (n % 10 == 0) return puts("ten");
  if (n % 2 == 0) return putchar('.');
  return 0;
}

int main(int argc, char** argv) {
  for (int n = 0; n < atoi(argv[1]); ++n) classify(n);
  return argc > 2;
}
