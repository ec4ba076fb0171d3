// A threaded interpreter, whose edges cannot be split, and whose labels plain jumps reach too.
//
// RUN: %case
// CALLS: run=10 added=410 doubled=100
#include <stdio.h>
#define NOINLINE __attribute__((noinline))
static volatile unsigned sink;

NOINLINE void added(void) { sink++; }
NOINLINE void doubled(void) { sink *= 2; }

NOINLINE void run(const char* code, int rounds) {
  static const int offsets[] = {&&add - &&add, &&twice - &&add, &&again - &&add};
  const char* at = code;
#define NEXT goto*(&&add + offsets[*at++ - '0'])
  if (rounds % 2 != 0) goto add;
  NEXT;
add:
  added();
  NEXT;
twice:
  doubled();
  goto add;
again:
  if (--rounds % 10 == 1 || rounds == 0) return;
  at = code;
  NEXT;
}

int main(void) {
  for (int i = 0; i < 10; i++) run("00102", 11);
  printf("%u\n", sink);
}
