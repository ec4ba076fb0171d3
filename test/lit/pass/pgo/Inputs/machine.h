// A small stack machine in two units, with each thing that clang's PGO counts.
#pragma once

#include <stddef.h>

typedef unsigned (*Operation)(unsigned, unsigned);

unsigned runMachine(const unsigned char* code, size_t length, Operation extra);
size_t copyPieces(char* to, const char* from, size_t longest);

// Each unit has its own copy, which is too large to be pre-inlined.
static inline unsigned digitSum(unsigned value) {
  unsigned sum = 0;
  for (; value != 0; value /= 10) {
    if (value % 10 == 7) sum = sum * 31 + value / 7;
    if (value % 10 == 3) sum ^= sum / (value % 13 + 1);
    sum += value % 10;
  }
  return sum;
}
