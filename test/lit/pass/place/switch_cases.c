// Cases that share their code each have their own count.
//
// RUN: %case
// CALLS: classify=36
// PATHS: paths("classify") == [8, 7, 6, 5, 4, 3, 2, 1]
//
// RUN: %scratch && cp %s app.c
// RUN: %same_as_clang all,paths,edges -O2 '$CC app.c -o prog'
#include <stdio.h>

static volatile int letters, others;

__attribute__((noinline)) int classify(signed char symbol) {
  switch (symbol) {
    case -9:
    case -2:
    case 0:
    case 3:
    case 4:
    case 20:
      letters++;
      return 1;
    case 7:
      return 5;
    default:
      others++;
      return 0;
  }
}

int main(void) {
  const signed char symbols[] = {-9, -2, 0, 3, 4, 20, 7, -128};
  int sum = 0;
  for (int i = 0; i < 8; i++) {
    for (int repeat = 0; repeat <= i; repeat++) sum += classify(symbols[i]);
  }
  printf("%d %d %d\n", sum, letters, others);
}
