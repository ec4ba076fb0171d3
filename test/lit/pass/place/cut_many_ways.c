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
  if (value >> (bit) % 7 & 1) a++;

__attribute__((noinline)) void branchy(int value) {
  TEST(1)
  TEST(2) TEST(3) TEST(4) TEST(5) TEST(6) TEST(7) TEST(8) TEST(9) TEST(10) TEST(11)
      TEST(12) if (value % 8 == 1)  // ran 128
      a++;                          // ran 16
  failOnOdd(value);                 // ran 128
  a++;                              // ran 64
}

int main(void) {
  for (volatile int value = 0; value < 128; value++) {
    if (setjmp(on_error) == 0) branchy(value);
  }
}
