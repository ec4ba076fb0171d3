// A decision that the optimiser makes with no branch is counted for each call all the same, the
// right way round. The program prints how often each held.
//
// RUN: %scratch && for language in c c++; do rm -f default.profpb && \
// RUN:   %cc -x $language -O2 -g %s -o prog && PATHPROF_CLOCK=handle ./prog >claims && \
// RUN:   %python %inputs/packets.py claims TRUE || exit; done
#include <stdbool.h>
#include <stdio.h>

struct Request {
  unsigned flags;
  int size, limit;
  bool is_large;
  char kind;
  const char* name;
};

static volatile int sink;
// clang-format off
enum { kFirstLine = __LINE__ + 6 };

#ifdef __cplusplus
extern "C"
#endif
__attribute__((noinline)) void handle(const struct Request* r, int level) {
  { int n = 1; if (r->flags & 1) n = 7; sink = n; }
  { int n = 2; if (!(r->flags & 2)) n = 7; sink = n; }
  { int n = 3; if (r->size >= 90) n = 7; sink = n; }
  { int n = 4; if (level <= r->limit) n = 7; sink = n; }
  { int n = 5; if (r->is_large) n = 70; sink = n; }
  { int n = 6; if (r->name != NULL) n = 70; sink = n; }
  { int n = 7; if (level != 3) n = 70; sink = n; }
  { int n = 8; if (r->kind) n = 70; sink = n; }
  sink = r->flags & 4 ? 1000 : 3;
  // These may go untold, but must not be told wrongly.
  { int plain = ~r->flags & 1, n = 9; if (plain) n = 70; sink = n; }
  { bool small = !(r->size > 10); int n = 10; if (small) n = 70; sink = n; }
  sink = !(r->size == 5) ? 1000 : 3;
}
// clang-format on

int main(void) {
  int held[12] = {0};
  for (int i = 0; i < 100; i++) {
    const struct Request r = {(i % 10 == 0) + 2u * (i % 9 == 0) + 4 * (i % 8 == 0),
                              i,
                              1,
                              i % 7 == 0,
                              i % 6 == 0,
                              i % 5 == 0 ? "name" : NULL};
    handle(&r, i % 4);
    const bool truths[] = {(r.flags & 1) != 0, !(r.flags & 2), i >= 90,    i % 4 <= 1,
                           r.is_large,         r.name != NULL, i % 4 != 3, r.kind != 0,
                           (r.flags & 4) != 0, !(r.flags & 1), i <= 10,    i != 5};
    for (int k = 0; k < 12; k++) held[k] += truths[k];
  }
  puts("// TRUE: (held := latency('handle').sum('held'))");
  for (int k = 0; k < 9; k++) printf("// TRUE: held[%d] == %d\n", kFirstLine + k, held[k]);
  for (int k = 9; k < 12; k++)
    printf("// TRUE: held[%d] in (0, %d)\n", kFirstLine + k + 1, held[k]);
}
