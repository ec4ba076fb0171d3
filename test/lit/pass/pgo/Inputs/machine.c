#include "machine.h"

#include <string.h>

static unsigned add(unsigned a, unsigned b) { return a + b; }
static unsigned mix(unsigned a, unsigned b) { return a > b ? a - b : b * 3 + 1; }

unsigned runMachine(const unsigned char* code, size_t length, Operation extra) {
  const Operation operations[] = {add, mix, add, extra};
  unsigned value = 1;
  for (size_t i = 0; i < length; ++i) {
    switch (code[i] % 7) {
      case 0:
      case 1:
        value = operations[code[i] % 4](value, code[i]);
        break;
      case 2:
        value += digitSum(value);
        // Falls through.
      case 3:
        value = value & 1 ? value * 3 + 1 : value / 2;
        break;
      case 4:
        if (value % 5 == 0 || code[i] > 200) continue;
        value ^= digitSum(code[i]);
        break;
      default:
        if (value == 0) return 0;
    }
  }
  return value;
}

size_t copyPieces(char* to, const char* from, size_t longest) {
  size_t equal = 0;
  for (size_t size = 0; size <= longest; ++size) {
    memcpy(to, from, size);
    memset(to, 'x', size / 3);
    equal += memcmp(to, from, size % 40) == 0;
  }
  return equal;
}

// Two ways into one loop.
unsigned irreducible(unsigned n) {
  unsigned steps = 0;
  if (n & 1) goto odd;
even:
  steps += digitSum(n);
  if (n-- == 0) return steps;
odd:
  steps *= 3;
  if (n-- != 0) goto even;
  return steps;
}

unsigned threaded(const unsigned char* code) {
  static const void* const kLabels[] = {&&stop, &&increment, &&twice};
  unsigned value = 0;
  goto* kLabels[*code++];
increment:
  ++value;
  goto* kLabels[*code++];
twice:
  value *= 2;
  goto* kLabels[*code++];
stop:
  return value;
}

unsigned neverCalled(unsigned n) { return n > 3 ? digitSum(n) : 0; }
