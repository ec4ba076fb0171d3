// Stock clang, with no plugin, promotes an indirect call and specialises a copy from our profile.

// RUN: %scratch && cp %s app.c
// RUN: %cc -O2 app.c -o app && ./app
// RUN: pathprof-export --format=profdata -o app.profdata default.profpb 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SAID -DLLVM=%llvm
// RUN: clang -O2 -g -fprofile-use=app.profdata -Rpass='pgo-icall-prom|pgo-memop-opt' -Werror \
// RUN:   -mllvm -pgo-warn-missing-function app.c -o release 2>&1 | FileCheck %s
// RUN: ./release

// SAID: with clang [[LLVM]].{{.*}} at -O2, and add: -fprofile-use=/{{.*}}/app.profdata{{$}}

#include <string.h>

static int usual(int x) { return x + 1; }
static int rare(int x) { return x * 2; }
int (*handlers[])(int) = {usual, rare};
char from[64], to[64];

__attribute__((noinline)) int handle(int x) {
  // CHECK-DAG: app.c:[[@LINE+1]]:{{.*}} Promote indirect call to usual with count 9900 out of 10000
  return handlers[x % 100 == 0](x);
}

__attribute__((noinline)) void copy(size_t size) {
  // CHECK-DAG: app.c:[[@LINE+1]]:{{.*}} optimized memcpy with count 9000 out of 10000
  memcpy(to, from, size);
}

int main(void) {
  int sum = 0;
  for (int i = 0; i < 10000; ++i) {
    sum += handle(i);
    copy(i % 10 == 0 ? 40 : 4);
  }
  return sum == 0;
}
