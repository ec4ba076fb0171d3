#include <stdio.h>
#include <stdlib.h>

#include "machine.h"

unsigned irreducible(unsigned n);
unsigned threaded(const unsigned char* code);

static unsigned rotate(unsigned a, unsigned b) { return a << (b & 7) | a >> 25; }

static unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static int compare(const void* a, const void* b) {
  return *(const unsigned char*)a - *(const unsigned char*)b;
}

static int (*volatile uninstrumented)(int) = abs;

int main(void) {
  static unsigned char code[3000];
  static char copy[sizeof code];
  for (unsigned i = 0; i < sizeof code; ++i) code[i] = i * i / 3 + digitSum(i);
  printf("%u\n", runMachine(code, sizeof code, rotate));
  qsort(code, sizeof code, 1, compare);
  printf("%zu\n", copyPieces(copy, (const char*)code, 600));
  printf("%u %u %u\n", irreducible(10), irreducible(7), fibonacci(12) + digitSum(code[99]));
  printf("%u %d\n", threaded((const unsigned char[]){1, 2, 1, 1, 2, 0}), uninstrumented(-4));
  return 0;
}
