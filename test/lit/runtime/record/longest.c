// One call in many sleeps, two frames down, long after they were last clocked. It is the longest of
// each, whether the sleep's own frame is short or new. And no function's mean is above its longest.
//
// RUN: %case all:-O2
// BUILD: $CC -DOTHER -c $SRC -o other.o && $CC $SRC other.o -o prog
// EXPECT: all(70 * ms <= f(name)["longest_ns"] <= wall_ns for name in ("handle", "flush", "serve", "retry"))
// EXPECT: all(f(name)["total_ns"] <= f(name)["longest_ns"] for name in ("once", "main"))
// EXPECT: all(g["total_ns"] // g["calls"] <= g["longest_ns"] for g in functions if g["longest_ns"])
#include <poll.h>
#include <unistd.h>

#include "Inputs/work.h"

void once(void);

#ifdef OTHER
void once(void) { WORK(1000); }
#else
NOINLINE void flush(int i) { sink += poll(NULL, 0, i == 9000 ? 100 : 0); }
NOINLINE void handle(int i) { flush(i), sink++; }
NOINLINE void retry(int i) { sink += i == 9000 && usleep(100000); }
NOINLINE void serve(int i) { retry(i), sink++; }

int main(void) {
  once();
  for (int i = 0; i < 10000; i++) handle(i), serve(i);
}
#endif
