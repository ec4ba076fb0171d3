// clang orders its counters by the odds of the branches. In `choose` those change after the
// pre-inliner has worked them out, while the hash stays the same.
//
// RUN: %scratch && cp %s app.c
// RUN: %same_as_clang all,edges -Os '$CC app.c -o prog'
unsigned table[64];
volatile int sink;

__attribute__((noinline)) void note(unsigned x) { sink = x; }
__attribute__((noinline)) unsigned other(unsigned x) { return sink + x; }

#define FLIP(value, place) \
  case value:              \
    table[place] ^= 1;     \
    break

static inline unsigned flip(unsigned x) {
  switch ((x >> 1) % 23) {
    FLIP(0, 33);
    FLIP(2, 17);
    FLIP(3, 50);
    FLIP(4, 32);
    FLIP(6, 39);
    FLIP(8, 53);
    FLIP(11, 10);
    FLIP(12, 33);
    FLIP(16, 52);
    FLIP(17, 58);
    FLIP(18, 40);
  }
  return 0;
}

__attribute__((noinline)) unsigned choose(unsigned x) {
  unsigned sum = flip(x * 61);
  if (!(x >> 15 & 1) && !(x >> 16 & 1)) {
    if (x >> 13 & 1) note(sum);
    if (x % 5 == 1) [[clang::musttail]]
      return other(x + sum);
  }
  if (x >> 15 & 1) return sum;
  switch ((x >> 19) % 23) {
    case 0:
      table[4] ^= sum + 1;
      break;
    case 1:
      table[22] ^= sum + 1;
      break;
    case 2:
      return sum;
    case 3:
      table[17] ^= sum + 1;
      return sum;
    case 4:
      table[7] ^= sum + 1;
      return sum;
  }
  return sum + flip(x * 13 + sum);
}

int main(void) {
  for (unsigned i = 0; i < 1000; i++) sink = choose(i * 2654435761U);
}
