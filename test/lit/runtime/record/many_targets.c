// One indirect call with many targets keeps a frame and an exact count for each, for PGO too.
//
// RUN: %case all:-O2 time:-O2 'all:-O0 -g'
// EXPECT: all(stack(f"main;dispatch;op{n}") == 50 * (n - 9) for n in range(10, 74) if n % 10 < 8)
//
// By default clang's runtime keeps too few targets to compare.
// RUN: %scratch && cp %s app.c && export LLVM_VP_MAX_NUM_VALS_PER_SITE=255
// RUN: %same_as_clang all -O2 '$CC app.c -o prog'
static volatile int sink;

#define EIGHT(each, n) \
  each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define ALL(each) \
  EIGHT(each, 1)  \
  EIGHT(each, 2) EIGHT(each, 3) EIGHT(each, 4) EIGHT(each, 5) EIGHT(each, 6) EIGHT(each, 7)
#define DEFINE(n) \
  void op##n(void) { sink = n; }
#define LIST(n) [n] = op##n,

ALL(DEFINE)
void (*table[80])(void) = {ALL(LIST)};

__attribute__((noinline)) void dispatch(int n) { table[n](); }

int main(void) {
  for (int round = 0; round < 50 * 80; round++) {
    for (int n = 0; n < 80; n++) {
      if (table[n] && round < 50 * (n - 9)) dispatch(n);
    }
  }
}
