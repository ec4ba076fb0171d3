// The link succeeds only if an unused function that calls a missing symbol is discarded, and
// everything else unreferenced is discarded too.
//
// RUN: %case
// BUILD: $CC -ffunction-sections -fdata-sections -c $SRC -o gc.o
// BUILD: $CC -fuse-ld=lld -Wl,--gc-sections gc.o -o prog
// BUILD: $CC -ffunction-sections -Wl,--gc-sections $SRC -o shared_data_section
// CALLS: kept=90 kept_by_table=9

#include <stdio.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink;
void defined_nowhere(int v);
int seccomp_load(void* context);  // The runtime watches calls of this one.

NOINLINE void unused(int v) {
  if (v) defined_nowhere(seccomp_load(NULL));
  sink++;
}
NOINLINE void kept(int v) {
  if (v & 1) sink += v;
}
NOINLINE void kept_by_table(void) { sink += 1000; }
static void (*volatile table[])(void) = {kept_by_table};
int main(void) {
  for (int i = 0; i < 90; i++) kept(i);
  for (int i = 0; i < 9; i++) table[0]();
  printf("%d\n", sink);
}
