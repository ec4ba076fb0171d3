// With pre-inlining off, even functions that leave no instruction behind have exact counts.
//
// RUN: %case
// ENV: PATHPROF_PREINLINE=0
// CALLS: identity=1500 clamp=1000
#include <cstdio>

extern "C" inline int identity(int value) { return value; }

extern "C" inline int clamp(int value) { return value >= 500 ? identity(499) : value; }

int main(int argc, char**) {
  long sum = 0;
  for (int i = 0; i < 1000 * argc; i++) sum += clamp(identity(i));
  std::printf("%ld\n", sum);
}
