// Exceptions pass through frames that have no handler, and frames whose handler does not match.
//
// RUN: %case "all:-O0 -g" "paths:-O0 -g" "edges:-O0 -g" "all:-O2 -g" "paths:-O2 -g" "edges:-O2 -g"
// EXPECT: f("passes(int)")["unfinished_paths"] == 30
// EXPECT: f("mismatched(int)")["unfinished_paths"] == 30
// EXPECT: f("cleansUp(int)")["unfinished_paths"] == 0
volatile int a, b;

struct Guard {
  ~Guard() { a = 0; }
};

[[gnu::noinline]] void failBelow(int value, int limit) {
  if (value < limit) throw value;
}

[[gnu::noinline]] void passes(int value) {
  failBelow(value, 10);  // ran 100, always
  a = 1;                 // ran 90, timed
  failBelow(value, 30);  // ran 90, timed
  b = 1;                 // ran 70, always
}

[[gnu::noinline]] void mismatched(int value) {
  try {
    passes(value);  // ran 100, always
    a = 2;          // ran 70, always
  } catch (const char*) {
    b = 2;  // ran 0
  }
}

[[gnu::noinline]] void cleansUp(int value) {
  const Guard guard;
  mismatched(value);  // ran 100, always
  b = 3;              // ran 70, always
}

int main() {
  for (int value = 0; value < 100; value++) {
    try {
      cleansUp(value);  // ran 100, always
    } catch (int) {
      b = 4;  // ran 30, always
    }
  }
}
