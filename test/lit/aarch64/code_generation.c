// The probes suit other assemblers, linkers, code models and calling conventions.
//
// RUN: %case 'all:-O2 -fno-integrated-as' 'all:-O1 -mcmodel=large -fno-pic -no-pie' \
// RUN:   'time:-Oz -mcpu=neoverse-v2 -fuse-ld=gold' 'all:-O2 -fPIC -flto=thin -fuse-ld=lld' \
// RUN:   'light:-Oz -mcmodel=tiny -fomit-frame-pointer -fuse-ld=mold'
// ENV: PATHPROF_FIBERS=1
// CALLS: direct=50 indirect=150 saves_all=50 saves_most=50 saves_vectors=50
// LIGHT: f('indirect')['calls'] == 150
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile long sink;

struct Large {
  long words[5];
};

NOINLINE struct Large direct(long a, long b, long c, long d, long e, long f, long g, long h) {
  return (struct Large){{sink = a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h}};
}
NOINLINE long indirect(long a, long b) { return sink = a ^ b; }
long (*volatile target)(long, long) = indirect;

// These promise to keep the registers that the assembly around their own calls changes.
#define SAVER(name, attribute) \
  NOINLINE __attribute__((attribute)) void name(long a) { sink = target(a, atol("5")); }
SAVER(saves_all, preserve_all)
SAVER(saves_most, preserve_most)
SAVER(saves_vectors, aarch64_vector_pcs)

int main(int argc, char** argv) {
  unsigned long a = argc, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, j = 9, k = 10;
  for (int i = 0; i < 50; i++) {
    saves_all(a & 7), saves_most(b & 7), saves_vectors(c & 7);
    a += k, b ^= a, c += b, d ^= c, e += d, f ^= e, g += f, h ^= g, j += h, k ^= j;
    a += direct(i, b & 7, c & 7, d & 7, e & 7, f & 7, g & 7, h & 7).words[0];
  }
  printf("%lu\n", a + b + c + d + e + f + g + h + j + k);
}
