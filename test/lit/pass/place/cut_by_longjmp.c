// Errors leave by longjmp from another file, through recursion and through inlined functions.
//
// RUN: %case "all:-O0 -g" "paths:-O0 -g" "edges:-O0 -g" "all:-O2 -g" "paths:-O2 -g" "edges:-O2 -g"
// BUILD: $CC -DRAISER -c $SRC -o raiser.o && $CC $SRC raiser.o -o prog
// CALLS: main=1 check=100 twoCalls=100 descend=400
// EXPECT: f("check")["unfinished_paths"] == 30 and f("descend")["unfinished_paths"] == 120
// EXPECT: sum(count for count, line in cuts("check")) == 30
#include <setjmp.h>

extern jmp_buf on_error;
void failBelow(int value, int limit);

#ifdef RAISER
jmp_buf on_error;

void failBelow(int value, int limit) {
  if (value < limit) longjmp(on_error, 1);
}
#else
volatile int a, b, c;

__attribute__((noinline)) void check(int value) {
  if (value >= 40) return;  // ran 100, always
  if (value % 4 == 0)       // ran 40, always
    a++;                    // ran 10
  b++;                      // ran 40, always
  failBelow(value, 30);     // ran 40, always
  c++;                      // ran 10, always
}

__attribute__((noinline)) void twoCalls(int value) {
  failBelow(value, 5);    // ran 100, always
  a++;                    // ran 95, timed
  failBelow(value, 100);  // ran 95, timed
  b++;                    // ran 0, timed
  failBelow(value, 0);    // ran 0, timed
  c++;                    // ran 0, always
}

__attribute__((noinline)) void descend(int value, int depth) {
  if (depth == 0) {        // ran 400, always
    failBelow(value, 30);  // ran 100, timed
    a++;                   // ran 70, always
  } else {
    descend(value, depth - 1);  // ran 300, timed
    b++;                        // ran 210, always
  }
}

static inline void small(int value) {
  a++;                   // ran 100, always
  failBelow(value, 20);  // ran 100, always
  b++;                   // ran 80, timed
}

__attribute__((noinline)) void host(int value) {
  small(value);
  for (int i = 0; i < 3; i++) {
    failBelow(value, 20 + 10 * i);  // ran 230, timed
    c++;                            // ran 210, always
  }
}

void (*volatile indirect)(int, int) = failBelow;

__attribute__((noinline)) void throughPointers(int value) {
  indirect(value, 1);  // ran 100, always
  a++;                 // ran 99, always
  indirect(value, 9);  // ran 99, always
  b++;                 // ran 91, always
}

__attribute__((noinline)) void protect(void (*run)(int), int value) {
  if (setjmp(on_error) == 0) {
    run(value);  // ran 500, always
    a++;         // ran 291, always
  } else {
    b++;  // ran 209, always
  }
}

static void recurse(int value) { descend(value, 3); }

int main(void) {
  for (int value = 0; value < 100; value++) {
    protect(check, value);
    protect(twoCalls, value);
    protect(recurse, value);
    protect(host, value);
    protect(throughPointers, value);
  }
}
#endif
