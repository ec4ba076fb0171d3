// The calls that the code generator makes have rows with their counts: one for each lane of a
// vector, and none for a remainder that needs no call.
//
// REQUIRES: x86_64
// RUN: %case
// BUILD: $CC -march=x86-64 $SRC -o prog -lm
// TIMED: [f(name)["calls"] for name in ("floor", "fma", "__umodti3")] == [100, 100, 100]
// TIMED: [f(name)["calls"] for name in ("ceil", "__multf3", "__addtf3")] == [200, 100, 100]
#include <math.h>
#include <stdio.h>

typedef double Pair __attribute__((vector_size(16)));

static volatile double x = 2.5;
static volatile Pair pair = {0.5, 7.25};
static volatile __float128 quad = 3;
static volatile unsigned __int128 wide = (unsigned __int128)3 << 100, modulus = 1000003;

int main(void) {
  double sum = 0;
  for (int i = 0; i < 100; i++) {
    sum += floor(x) + fma(x, x, x);
    sum += (unsigned)(wide % modulus) + (unsigned)(wide % 1024);
    pair = __builtin_elementwise_ceil(pair);
    sum += (double)(quad * quad + quad);
  }
  printf("%f %f %f\n", sum, pair[0], pair[1]);
}
