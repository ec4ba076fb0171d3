// Exceptions leave frames with and without cleanups, share one landing pad between two calls, and
// are rethrown.
//
// RUN: %case
// CALLS: guarded=3000 bare=5000 thrower=5000 cleanup=3000 rethrown=2000 caught=2000 passed=1000

#include <cstdio>
#define NOINLINE extern "C" __attribute__((noinline))
static volatile long sink;

NOINLINE void cleanup() noexcept { sink = sink + 1; }
NOINLINE void rethrown() noexcept { sink = sink + 2; }
NOINLINE void caught(int code) noexcept { sink = sink + code; }
NOINLINE void passed() noexcept { sink = sink + 5; }
NOINLINE void thrower(bool fail) {
  if (fail) throw 7;
  sink = sink + 1;
}
// Has no landing pad, so an exception passes straight through.
NOINLINE void bare(bool fail) {
  thrower(fail);
  sink = sink + 1;
}
struct Guard {
  ~Guard() { cleanup(); }
};
NOINLINE void guarded(int mode) {
  Guard guard;
  try {
    bare(mode == 0);
    bare(mode == 1);
  } catch (...) {
    rethrown();
    throw;
  }
}
int main() {
  for (int i = 0; i < 3000; i++) {
    try {
      guarded(i % 3);
      passed();
    } catch (int code) {
      caught(code);
    }
  }
  std::printf("%ld\n", sink);
}
