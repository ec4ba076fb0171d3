// With every call counted, each cut path is known, also where thousands of ways lead to the call.
//
// RUN: %case "all:-O0 -g" "edges:-O0 -g" "paths:-O2 -g" "edges:-O2 -g"
// ENV: PATHPROF_CUT_PATHS=1
// EXPECT: sum(count for count, line in cuts("branchy")) == 64
// PATHS: len(cuts("branchy")) == 64
#include <setjmp.h>

static jmp_buf on_error;
volatile int a;

__attribute__((noinline)) void failOnOdd(int value) {
  if (value % 2 == 1) longjmp(on_error, 1);
}

#define TEST(bit) \
  if (value >> (bit) % 7 & 1) a++
#define FOUR_TESTS(bit) \
  TEST(bit);            \
  TEST((bit) + 1);      \
  TEST((bit) + 2);      \
  TEST((bit) + 3)

__attribute__((noinline)) void branchy(int value) {
  FOUR_TESTS(1);
  FOUR_TESTS(5);
  FOUR_TESTS(9);
  if (value % 8 == 1)  // ran 128
    a++;               // ran 16
  failOnOdd(value);    // ran 128
  a++;                 // ran 64
}

int main(void) {
  for (volatile int value = 0; value < 128; value++) {
    if (setjmp(on_error) == 0) branchy(value);
  }
}
