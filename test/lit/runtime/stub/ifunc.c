// An ifunc resolver and a target_clones resolver run while the loader is still relocating, before
// any constructor.
//
// RUN: %case
// RUN: %case 'all:-O2 -static' 'edges:-O0 -static' 'all:-O1 -static-pie'
// BUILD: $CC $SRC -o prog -Wl,-z,now
// CALLS: narrow=0 wide=64 in_clone=32

#include <stdio.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink, level = 2;

NOINLINE static int narrow(int v) { return sink += v; }
NOINLINE static int wide(int v) { return sink += 2 * v; }
NOINLINE static int probe(void) { return level; }
NOINLINE static int (*choose(void))(int) { return probe() > 1 ? wide : narrow; }
int scale(int v) __attribute__((ifunc("choose")));

NOINLINE void in_clone(int v) { sink += v; }
__attribute__((target_clones("avx2", "default"))) void cloned(int v) { in_clone(v + 1); }
int main(void) {
  for (int i = 0; i < 64; i++) scale(i);
  for (int i = 0; i < 32; i++) cloned(i);
  printf("%d\n", sink);
}
