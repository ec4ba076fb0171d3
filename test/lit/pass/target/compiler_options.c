// The assembly around each kind of call suits other dialects, assemblers and code models.
//
// REQUIRES: x86_64
// RUN: %case 'all:-O2 -masm=intel' 'all:-O0 -masm=intel' 'all:-O2 -fno-integrated-as' \
// RUN:   'all:-O2 -mcmodel=large' 'all:-O0 -mcmodel=large -fPIC' 'all:-O2 -fno-plt -fPIC' \
// RUN:   'all:-O2 -fcf-protection' 'all:-O2 -flto -fuse-ld=lld' 'all:-O2 -flto=thin -fuse-ld=lld'
// BUILD: $CC $SRC -o prog -lm
// CALLS: direct=50 indirect=150 rounds_in_leaf=50 saves_all=50 saves_most=50 saves_integers=50
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile long sink;

NOINLINE long direct(long a, long b, long c, long d, long e, long f) {
  return sink = a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f;
}
NOINLINE long indirect(long a, long b, long c, long d, long e, long f) {
  return sink = a ^ (b + c) ^ (d * e) ^ f;
}
long (*volatile target)(long, long, long, long, long, long) = indirect;

// Its only call is made by the code generator, or not at all, so `kept` may be in the red zone.
NOINLINE long rounds_in_leaf(double x) {
  volatile long kept[12];
  for (int i = 0; i < 12; i++) kept[i] = i;
  long sum = floor(x);
  for (int i = 0; i < 12; i++) sum += kept[i];
  return sum;
}

// These promise to keep the registers that the assembly around their own calls changes.
#define SAVER(name, attribute) \
  NOINLINE __attribute__((attribute)) void name(long a) { sink = target(a, 1, 2, 3, 4, atol("5")); }
SAVER(saves_all, preserve_all)
SAVER(saves_most, preserve_most)
SAVER(saves_integers, no_caller_saved_registers)

int main(int argc, char** argv) {
  unsigned long a = argc, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, j = 9, k = 10;
  for (int i = 0; i < 50; i++) {
    saves_all(a & 7), saves_most(b & 7), saves_integers(c & 7);
    a += k, b ^= a, c += b, d ^= c, e += d, f ^= e, g += f, h ^= g, j += h, k ^= j;
    a += direct(i, b & 7, c & 7, d & 7, e & 7, f & 7) + rounds_in_leaf(i / 3.0);
    sink = 0;
  }
  printf("%lu\n", a + b + c + d + e + f + g + h + j + k);
}
