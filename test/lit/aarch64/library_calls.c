// Arithmetic on long double is done by a library, whose calls get frames. An atomic is no call,
// wherever its code lies. A system call is known by AArch64's number and registers.
//
// RUN: %case all:-O2 time:-O0
// EXPECT: stack('main;quotient;__divtf3') == 10 and stack('main;quotient;__trunctfdf2') == 10
// EXPECT: not any('__aarch64' in name for name in stacks)
// EXPECT: '7' in endings[-1]
#include <stdio.h>
#include <sys/syscall.h>
#define NOINLINE __attribute__((noinline))

static __int128 wide;
static long narrow;

NOINLINE double quotient(long double a, long double b) { return a / b; }

NOINLINE void update(void) {
  __sync_fetch_and_add(&narrow, 1);
  __sync_val_compare_and_swap(&wide, narrow - 1, narrow);
}

int main(void) {
  for (int i = 0; i < 10; i++) printf("%g\n", quotient(i, 3)), update();
  fflush(stdout);
  register long number __asm__("x8") = SYS_exit_group, status __asm__("x0") = wide - 3;
  __asm__ volatile("svc #0" : "+r"(status) : "r"(number) : "memory");
}
