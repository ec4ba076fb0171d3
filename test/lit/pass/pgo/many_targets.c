// One call has more targets than its table has places, and each still gets its exact count.
// clang keeps no more than these 24.
//
// RUN: %scratch && cp %s app.c
// RUN: %same_as_clang all,paths,edges -O2 '$CC app.c -o prog'
#include <stdio.h>

#define EIGHT(each, n) \
  each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define ALL(each) EIGHT(each, 0) EIGHT(each, 1) EIGHT(each, 2)
#define DEFINE(n) \
  int f##n(int x) { return x + 1##n; }
#define LIST(n) f##n,

ALL(DEFINE)
int (*targets[])(int) = {ALL(LIST)};

int main(void) {
  int sum = 0;
  for (int first = 0; first < 24; first++) {
#pragma nounroll
    for (int i = first; i < 24; i++) sum = targets[i](sum);
  }
  printf("%d\n", sum);
}
