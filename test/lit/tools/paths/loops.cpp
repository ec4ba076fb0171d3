// A trip is a start of the body, wherever the test is and whatever the optimiser did with it.
//
// RUN: %case "all:-O0 -g" "all:-O2 -g" "edges:-O2 -g" "paths:-O3 -g"
// ENV: PATHPROF_DETAIL=trips
//
// EXPECT: loop("for (int i = 0; i < n; i++)") == (1000, 998 * 20 + 2 * 60000)
// EXPECT: histogram("for (int i = 0; i < n; i++)") == ([(16, 31, 998), (32768, 65535, 2)], 60000)
// EXPECT: loop("while (left > 0 && note(left) != 3)") == (6, 6)
// EXPECT: histogram("while (left > 0 && note(left) != 3)") == ([(0, 0, 2), (1, 1, 2), (2, 3, 2)], 2)
// EXPECT: loop("do … while") == (6, 16)
// EXPECT: loop("for (;;)") == (6, 21)
// EXPECT: loop("while (!done)") == (6, 21)
// EXPECT: loop("the loop of again") == (6, 21)
// EXPECT: loop("while (const Token token{n--})") == (6, 15)
// EXPECT: histogram("while (const Token token{n--})")[1] == 5
// EXPECT: loop("for (const int each : all)") == (6, 18)
// EXPECT: loop("while (n-- > 0)") == (6, 15)
// EXPECT: loop("while (n > 1)") == (6, 9)
//
// The two inlined copies are one row.
// EXPECT: loop("for (int k = 0; k < times; k++)") == (12, 45)
#define APART [[gnu::noinline]]

volatile int last;
APART int note(int value) { return last = value; }

APART void varied(int n) {
  for (int i = 0; i < n; i++) last = i;
}

APART void twoTests(int left) {
  while (left > 0 && note(left) != 3) left--;
}

APART void atBottom(int n) {
  do {
    note(n);
  } while (--n > 0);
}

APART void endless(int n) {
  for (;;) {
    if (note(n--) == 0) break;
  }
}

static inline void untilDone(int n) {
  bool done = false;
  while (!done) done = note(n--) == 0;
}

APART void byGoto(int n) {
again:
  if (note(n--) > 0) goto again;
}

struct Token {
  int value;
  APART ~Token() { last = 0; }
  explicit operator bool() const { return value > 0; }
};

APART void withCleanUp(int n) {
  while (const Token token{n--}) note(token.value);
}

APART void overRange(int n) {
  const int all[] = {n, 1, 2};
  for (const int each : all) note(each);
}

APART void continuing(int n) {
  while (n-- > 0) {
    const Token token{n};
    if (n % 2) continue;
    if (note(n) < 0) return;
  }
}

APART void onlyContinuing(int n) {
  while (n > 1) {
    int outer = note(n);
    if (outer != 2) {
      int inner = note(outer);
      n = inner - 1 - (inner == 5);
      continue;
    }
    break;
  }
}

static inline void repeat(int times) {
  for (int k = 0; k < times; k++) note(k);
}

int main() {
  for (int round = 0; round < 1000; round++) varied(round % 500 == 7 ? 60000 : 20);
  for (int n = 0; n < 6; n++) {
    twoTests(n);
    atBottom(n);
    endless(n);
    untilDone(n);
    byGoto(n);
    withCleanUp(n);
    overRange(n);
    continuing(n);
    onlyContinuing(n);
    repeat(n);
    repeat(2 * n);
  }
}
