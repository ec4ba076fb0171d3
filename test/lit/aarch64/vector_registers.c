// The slow paths make system calls, which end streaming mode and clear the upper parts of SVE's
// registers. Each function here takes those paths with its arguments in such registers. qemu-user
// does not clear them, so test/aarch64/run has this under a real kernel too.
//
// RUN: %case all:-O2 light:-O2
// BUILD: $CC -march=armv9-a+sme $SRC -o prog
// CALLS: scalable=3 fixed=3
// LIGHT: f('scalable')['calls'] == 3
//
// Debian's kernel does not offer SME, but qemu-user does.
// RUN: cd 0-all && rm default.profpb && qemu-aarch64 ./prog && %expect streaming=3
#include <arm_neon.h>
#include <arm_sme.h>
#include <stdio.h>
#include <sys/auxv.h>
#define NOINLINE __attribute__((noinline))

static volatile int limit = 13;

NOINLINE int32x4_t fixed(int32x4_t a, long double b) { return a * (int)(b * limit); }

NOINLINE svint32_t scalable(svbool_t lanes, svint32_t values) {
  return svmul_n_s32_m(lanes, values, limit);
}

NOINLINE svint32_t streaming(svbool_t lanes, svint32_t values) __arm_streaming {
  long control;
  __asm__ volatile("mrs %0, svcr" : "=r"(control));
  return svmul_n_s32_m(lanes, values, limit + control);
}

NOINLINE long streams(int first) __arm_streaming {
  return svaddv_s32(svptrue_b32(), streaming(svwhilelt_b32(0, limit), svindex_s32(first, 3)));
}

int main(void) {
  const int has_sme = getauxval(AT_HWCAP2) >> 23 & 1;
  for (int i = 0; i < 3; i++) {
    const svint32_t products = scalable(svwhilelt_b32(0, limit), svindex_s32(i, 3));
    printf("%ld %ld %d\n", svaddv_s32(svptrue_b32(), products), has_sme ? streams(i) : 0,
           vaddvq_s32(fixed((int32x4_t){i, 2, 3, 4}, 2.5L)));
  }
}
