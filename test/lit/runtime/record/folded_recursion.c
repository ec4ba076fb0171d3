// In a parser, the long `array` calls the short `value` that lies above it in the tree. The time is
// still `value`'s, and it takes samples to know that.
//
// RUN: %case all:-O2
// EXPECT: f("value")["self_ns"] > 3 * f("array")["self_ns"]
// EXPECT: samples > 10 and f("value")["self_sampled_ns"] > 0 and f("value")["self_error_ns"] > 0
#include "Inputs/work.h"

void array(int depth);

NOINLINE void value(int depth) {
  if (depth > 0) array(depth - 1);
  WORK(150);
}

NOINLINE void array(int depth) {
  for (int i = 0; i < (depth == 0 ? 2000 : 2); i++) value(depth);
}

int main(void) { FOR_A_WHILE value(3); }
