// Frames that exit() abandons still ran, and clang must not take them for cold code.

// RUN: %scratch
// DEFINE: %{mode} =
// DEFINE: %{check} = rm -f default.profpb && \
// DEFINE:   env PATHPROF_MODE=%{mode} %cc -O2 %s -o app && ./app && \
// DEFINE:   pathprof-export --format=profdata -o app.profdata default.profpb && \
// DEFINE:   clang -O2 -fprofile-use=app.profdata -S -emit-llvm %s -o - | FileCheck %s
// REDEFINE: %{mode} = all
// RUN: %{check}
// REDEFINE: %{mode} = paths
// RUN: %{check}
// REDEFINE: %{mode} = edges
// RUN: %{check}

#include <stdlib.h>

volatile int left = 1000;

__attribute__((noinline)) void step(void) {
  if (--left == 0) exit(0);
}

// CHECK: define {{.*}} @serve() {{.*}} !prof [[ONCE:![0-9]+]]
__attribute__((noinline)) void serve(void) {
  while (left > -5) step();
}

// CHECK: define {{.*}} @main() {{.*}} !prof [[ONCE]]
int main(void) {
  serve();
  return 1;
}

// CHECK: [[ONCE]] = !{!"function_entry_count", i64 1}
