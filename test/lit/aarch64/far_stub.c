// The stub is out of a branch's reach, so the linker puts in veneers, which change x16 and x17. The
// leaf has a value in every register that it may, and no frame.
//
// RUN: %case all:-O2 paths:-O2 light:-O2
// BUILD: $CC $SRC -o prog -fuse-ld=lld -Wl,--section-start=.far=0x20000000
// CALLS: crowded=100
// LIGHT: f('crowded')['calls'] == 100
#include <stdio.h>

__attribute__((noinline, section(".far"))) unsigned long crowded(unsigned long seed) {
  unsigned long v[15];
#pragma clang loop unroll(full)
  for (int i = 0; i < 15; i++) v[i] = seed * (2 * i + 3);
  for (unsigned long round = 0; round < 300 + seed; round++) {
#pragma clang loop unroll(full)
    for (int i = 0; i < 15; i++) {
      if (v[i] & 64) __asm__ volatile("" : "+r"(v[i]));
      v[i] += v[(i + 1) % 15] >> 3;
    }
  }
  return v[0] ^ v[7] ^ v[14];
}

int main(void) {
  unsigned long sum = 0;
  for (int i = 0; i < 100; i++) sum += crowded(i);
  printf("%lu\n", sum);
}
