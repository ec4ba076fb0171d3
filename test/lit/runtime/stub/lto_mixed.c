// ThinLTO copies a function across units at link time, and a fat LTO object passes through the
// optimiser twice in one compile.
//
// RUN: %case
// BUILD: $CC -flto=thin -c -DTHIN $SRC -o thin.o
// BUILD: $CC -flto -ffat-lto-objects -c -DFAT $SRC -o fat.o
// BUILD: $CC -flto=thin -c $SRC -o main.o
// BUILD: $CC -flto=thin -fuse-ld=lld -Wl,--thinlto-jobs=1 main.o thin.o fat.o -o prog
// CALLS: thin_leaf=150 fat_leaf=300

#define NOINLINE __attribute__((noinline))
extern volatile int sink;
void imported(int v), fat_leaf(int v);
#if defined THIN
NOINLINE static void thin_leaf(int v) { sink += v; }
// Small enough to be copied into main by the linker.
void imported(int v) {
  if (v & 1) thin_leaf(v);
}
#elif defined FAT
NOINLINE void fat_leaf(int v) {
  if (v % 3) sink += 2;
}
#else
#include <stdio.h>
volatile int sink;
int main(void) {
  for (int i = 0; i < 300; i++) {
    imported(i);
    fat_leaf(i);
  }
  printf("%d\n", sink);
}
#endif
