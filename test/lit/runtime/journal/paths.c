// Each call's paths are its own: in an inlined frame, whose last path ends after it, and in a
// function with too many paths for an array. The slow calls are those that take the rare way.
//
// RUN: %scratch && for flags in -O2 '-O2 -g' -O0 -Os; do rm -f default.profpb && \
// RUN:   %cc $flags %s -o prog && PATHPROF_CLOCK=inlined,wide ./prog && %packets ALL || exit; done
//
// ALL: (f := latency("inlined")).count == 300 and f.sum("counted_calls") >= 299
// ALL: (rare := {path for path, count in f.sum("paths").items() if count == 3}) != set()
// ALL: all(f.sum("paths", 1500 * us)[path] == 3 for path in rare)
// ALL: all(bool(rare & set(call.paths)) == (call.clocked["pause_here"] == 1) for call in f.slowest)
//
// ALL: (w := latency("wide")).sum("counted_calls") == 300 and w.sum("paths").total() == 300
// ALL: len(w.sum("paths")) == 300 and all(call.paths.total() == 1 for call in w.slowest)
#include <unistd.h>

#define NOINLINE __attribute__((noinline))
#define IF(bit) \
  if (bits >> (bit) & 1) sink++;
#define FOUR(bit) IF(bit) IF(bit + 1) IF(bit + 2) IF(bit + 3)
static volatile int sink;

NOINLINE void pause_here(void) { sink += usleep(2000); }
NOINLINE void wide(unsigned bits) { FOUR(0) FOUR(4) FOUR(8) FOUR(12) }

static void inlined(int request) {
  for (int i = 0; i < sink % 2 + 2; i++) sink += 2;
  if (request % 100 == 50) pause_here();
}

int main(void) {
  for (int i = 0; i < 300; i++) inlined(i), wide(i * 199);
}
