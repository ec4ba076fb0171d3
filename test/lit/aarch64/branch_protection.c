// An object keeps its marks for branch protection, and gains none. Its code, the stub's and the
// runtime's all run where landing pads are enforced.
//
// RUN: %scratch && %cc -O2 -mbranch-protection=standard -c %s -o marked.o && %cc -O2 -c %s -o bare.o
// RUN: llvm-readelf -n marked.o | FileCheck %s && llvm-readelf -n bare.o | not grep feature
// RUN: llvm-readelf -n %build/lib/%if cross %{aarch64-linux-gnu/%}libpathprof-rt.a | grep 'feature: BTI'
// CHECK-COUNT-1: aarch64 feature: BTI, PAC
// CHECK-NOT: feature
//
// RUN: %case 'all:-O2 -mbranch-protection=standard' 'light:-O2 -mbranch-protection=bti+pac-ret+leaf+b-key'
// BUILD: $CC $SRC -o prog -Wl,-z,now
// CALLS: handler=1 interpret=1 twice=100
// EXPECT: 'SIGTERM' in endings[-1]
// LIGHT: f('interpret')['calls'] == 1
#include <pathprof.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#define NOINLINE __attribute__((noinline))

extern char __executable_start[], __etext[];

NOINLINE int twice(int x) { return 2 * x; }
static int (*volatile operation)(int) = twice;

NOINLINE int interpret(int steps) {
  static void* const next[] = {&&even, &&odd, &&end};
  int sum = 0;
  goto* next[steps & 1];
even:
  sum += operation(steps);
odd:
  goto* next[--steps == 0 ? 2 : steps & 1];
end:
  return sum;
}

NOINLINE void handler(int number) { puts("handled"); }

int main(void) {
  // Debian's start-up files have no landing pads, so the loader has not asked for this.
  if (mprotect(__executable_start, __etext - __executable_start,
               PROT_READ | PROT_EXEC | PROT_BTI)) {
    return 1;
  }
  signal(SIGUSR1, handler);
  raise(SIGUSR1);
  printf("%d\n", interpret(200));
  int (*volatile dump)(void) = __pathprof_dump;
  if (dump != NULL) dump();
  fflush(stdout);
  raise(SIGTERM);
}
