// 2^17 contexts do not fit a tree of 256 KiB. Those past the cap fold into a labelled node, and the
// counts and the outer totals stay right.
//
// RUN: %case all:-O2 time:-O1
// ENV: PATHPROF_TREE_KB=256
// CALLS: level0=131072 level8=512 level17=1
// EXPECT: len(tree) < 5000 and any(node["kind"] == "overflow" for node in tree)
// EXPECT: f("main")["total_ns"] >= f("level17")["total_ns"] >= 30 * ms
// EXPECT: f("level0")["total_ns"] >= 30 * ms
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
static volatile int calls;

NOINLINE void level0(void) {
  if (++calls == 1 << 17) usleep(30000);
}

#define LEVEL(upper, lower) \
  NOINLINE void level##upper(void) { level##lower(), level##lower(), (void)calls; }
LEVEL(1, 0);
LEVEL(2, 1);
LEVEL(3, 2);
LEVEL(4, 3);
LEVEL(5, 4);
LEVEL(6, 5);
LEVEL(7, 6);
LEVEL(8, 7);
LEVEL(9, 8);
LEVEL(10, 9);
LEVEL(11, 10);
LEVEL(12, 11);
LEVEL(13, 12);
LEVEL(14, 13);
LEVEL(15, 14);
LEVEL(16, 15);
LEVEL(17, 16);

int main(void) { level17(); }
