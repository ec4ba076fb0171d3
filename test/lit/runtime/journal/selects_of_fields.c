// As selects.c, for what the optimiser takes out of memory: the fields of a struct that is passed or
// returned by value share a register, and a variable that is set twice is a phi.
//
// RUN: %scratch && for language in c c++; do rm -f default.profpb && \
// RUN:   %cc -x $language -O2 -g %s -o prog && PATHPROF_CLOCK=handle ./prog >claims && \
// RUN:   %python %inputs/packets.py claims TRUE || exit; done
#include <stdbool.h>
#include <stdio.h>

struct Request {
  int id;
  unsigned flags;
  short size;
  bool is_large;
  char kind;
  int limit;
};

struct Pair {
  int low, high;
};

static volatile int sink;

__attribute__((noinline)) struct Pair split(int id) {
  sink = id;
  const struct Pair pair = {id % 3, id / 3};
  return pair;
}

// clang-format off
enum { kFirstLine = __LINE__ + 8 };

#ifdef __cplusplus
extern "C"
#endif
__attribute__((noinline)) void handle(struct Request r, double weight) {
  const struct Pair pair = split(r.id);
  int last = r.limit; if (r.id > 80) last = split(r.id).high;
  { int n = 1; if (r.flags & 1) n = 7; sink = n; }
  { int n = 2; if (!(r.flags & 2)) n = 7; sink = n; }
  { int n = 3; if (r.size >= 90) n = 7; sink = n; }
  { int n = 4; if (r.id <= r.limit) n = 7; sink = n; }
  { int n = 5; if (r.is_large) n = 70; sink = n; }
  { int n = 6; if (r.kind != 'x') n = 70; sink = n; }
  { int n = 7; if (r.id % 40 == 3) n = 70; sink = n; }
  { int n = 8; if (pair.high > 25) n = 70; sink = n; }
  { int n = 9; if (last >= 30) n = 70; sink = n; }
  { int n = 10; if (weight > 0.875) n = 70; sink = n; }
  sink = r.flags & 4 ? 1000 : 3;
  // These are joined into one test, which is neither's.
  { int n = 11; if (r.limit > 3)
                  if (r.limit < 9) n = 70; sink = n; }
}
// clang-format on

int main(void) {
  int held[13] = {0};
  for (int i = 0; i < 100; i++) {
    const struct Request r = {i,
                              (i % 10 == 0) + 2u * (i % 9 == 0) + 4 * (i % 8 == 0),
                              (short)i,
                              i % 7 == 0,
                              i % 6 == 0 ? 'x' : 'y',
                              i % 13 + 1};
    handle(r, i / 100.0);
    const bool truths[] = {(r.flags & 1) != 0,
                           !(r.flags & 2),
                           i >= 90,
                           i <= r.limit,
                           r.is_large,
                           r.kind != 'x',
                           i % 40 == 3,
                           i / 3 > 25,
                           i >= 90,
                           i > 87,
                           (r.flags & 4) != 0,
                           r.limit > 3,
                           r.limit > 3 && r.limit < 9};
    for (int k = 0; k < 13; k++) held[k] += truths[k];
  }
  puts("// TRUE: (held := latency('handle').sum('held'))");
  for (int k = 0; k < 11; k++) printf("// TRUE: held[%d] == %d\n", kFirstLine + k, held[k]);
  for (int k = 11; k < 13; k++) {
    printf("// TRUE: held[%d] in (0, %d)\n", kFirstLine + k + 1, held[k]);
  }
}
