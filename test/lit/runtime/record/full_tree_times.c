// Once the tree is full, a new callee's node is not beneath its caller's. Each still gets its own
// time, whether the call is direct, indirect or a callback, and the overflow gets none.
//
// RUN: %case all:-O2
// BUILD: $PLAIN_CC -O2 -DLIBRARY -c $SRC -o library.o && $CC $SRC library.o -o prog
// ENV: PATHPROF_TREE_KB=64
// EXPECT: any(node["kind"] == "overflow" for node in tree)
// EXPECT: sum(node["self_ns"] or 0 for node in tree if node["kind"] == "overflow") < wall_ns / 20
// WITH direct: f("hash")["self_ns"] > 3 * f("request")["self_ns"]
// WITH indirect: f("dispatch")["self_ns"] > 3 * f("tiny")["self_ns"]
// WITH callback: f("each")["self_ns"] > 3 * f("forward")["self_ns"]
#include "Inputs/work.h"

void each(void (*callback)(void));

#ifdef LIBRARY
void each(void (*callback)(void)) {
  for (int i = 0; i < 2000; i++) {
    WORK(150);
    callback();
  }
}
#else
NOINLINE void tiny(void) { sink++; }
NOINLINE void forward(void) { tiny(), sink++; }
NOINLINE void hash(void) { WORK(150); }
static void (*volatile target)(void) = tiny;

NOINLINE void request(void) {
  for (int i = 0; i < 2000; i++) hash();
}

NOINLINE void dispatch(void) {
  for (int i = 0; i < 2000; i++) {
    WORK(150);
    target();
  }
}

#define FOUR_TIMES(name, callee) \
  NOINLINE void name(void) { callee(), callee(), callee(), callee(), sink++; }
FOUR_TIMES(fill1, tiny)
FOUR_TIMES(fill2, fill1)
FOUR_TIMES(fill3, fill2)
FOUR_TIMES(fill4, fill3)
FOUR_TIMES(fill5, fill4)

int main(int argc, char** argv) {
  fill5();
  FOR_A_WHILE argv[1][0] == 'd' ? request() : argv[1][0] == 'i' ? dispatch() : each(forward);
}
#endif
