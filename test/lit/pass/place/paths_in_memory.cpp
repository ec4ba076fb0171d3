// At -O0 the path's number is in memory, also along edges that cannot carry a store: those of
// exceptions and computed gotos. The counts are those of clang's own counters.
//
// RUN: %scratch
// RUN: %same_as_clang paths -O0 '$CXX %s -o prog'
#include <cstdio>

static volatile int sink;

static void throwIf(bool condition) {
  if (condition) throw 1;
}

static void sharedPad(int x) {
  try {
    if (x & 1) throwIf(x % 3 == 0);
    throwIf(x % 5 == 0);
    if (x & 2) sink = 1;
    throwIf(x % 7 == 0);
  } catch (int) {
    if (x & 4) sink = 2;
  }
}

static void computedGoto(int x) {
  static void* const labels[] = {&&first, &&second, &&third, &&done};
  if (x & 8) goto* labels[x & 3];
first:
  if (x & 4) sink = 3;
second:
  if (x++ % 3 == 0) goto* labels[x & 3];
third:
  sink = 4;
done:
  sink = 5;
}

int main() {
  for (int x = 0; x < 200; x++) sharedPad(x), computedGoto(x);
  std::puts("done");
}
