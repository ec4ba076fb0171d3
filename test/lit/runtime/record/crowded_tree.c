// Within a recursion, 2^14 stacks have the same functions on them. Past an eighth of the cap they
// share nodes, so the tree never fills, and each function's calls and total stay right.
//
// RUN: %case all:-O2 time:-O1
// ENV: PATHPROF_TREE_KB=512
// CALLS: level0=16384 level7=128 descend=3
// EXPECT: not any(node["kind"] == "overflow" for node in tree) and noted("PATHPROF_TREE_KB")
// EXPECT: all(f(f"level{n}")["total_ns"] >= 30 * ms for n in range(15))
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
static volatile int calls;

NOINLINE void level0(void) {
  if (++calls == 1 << 14) usleep(40000);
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

NOINLINE void descend(int depth) { depth == 0 ? level14() : descend(depth - 1), (void)calls; }

int main(int argc, char** argv) { descend(argc + 1); }
