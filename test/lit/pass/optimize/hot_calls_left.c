// A busy call stays where the program or its profile could tell that it had been inlined.
//
// RUN: %cc -O2 -fPIC -S -emit-llvm %s -o - | FileCheck %s
volatile unsigned state;
void* volatile seen;

#define FOUR(step) step, step, step, step
// Too long for clang to inline at -O2, but not by much.
#define WORK(x) FOUR(FOUR(state = state * 31 + (x))), FOUR(state = state * 31 + (x))
#define HIDDEN __attribute__((visibility("hidden")))

HIDDEN void ordinary(unsigned x) { WORK(x); }

HIDDEN __attribute__((noinline)) void marked(unsigned x) { WORK(x); }

void overridable(unsigned x) { WORK(x); }

HIDDEN void roomy(unsigned x) {
  volatile char buffer[4096];
  buffer[x % sizeof buffer] = 1;
  WORK(x);
}

HIDDEN void aligned(unsigned x) {
  _Alignas(4096) volatile char buffer[8];
  buffer[x % sizeof buffer] = 1;
  WORK(x);
}

HIDDEN void asks_who_called(unsigned x) {
  seen = __builtin_return_address(0);
  WORK(x);
}

HIDDEN void becomes_a_loop(unsigned x) {
  WORK(x);
  if (x > 0) becomes_a_loop(x - 1);
}

HIDDEN void last(unsigned x) { WORK(x); }

// CHECK-LABEL: define {{.*}} @busy(
// CHECK-NOT:     call void @ordinary(
// CHECK-DAG:     call void @marked(
// CHECK-DAG:     call void @overridable(
// CHECK-DAG:     call void @roomy(
// CHECK-DAG:     call void @aligned(
// CHECK-DAG:     call void @asks_who_called(
// CHECK-DAG:     call void @becomes_a_loop(
// CHECK:       {{^[}]}}
void busy(unsigned times) {
  for (unsigned i = 0; i < times; i++) {
    ordinary(i);
    marked(i);
    overridable(i);
    roomy(i);
    aligned(i);
    asks_who_called(i);
    becomes_a_loop(i);
  }
}

// CHECK-LABEL: define {{.*}} @ends_in_a_call(
// CHECK:         call void @last(
// CHECK:       {{^[}]}}
HIDDEN __attribute__((noinline)) void ends_in_a_call(unsigned x) { last(x); }

// CHECK-LABEL: define {{.*}} @recursive(
// CHECK:         call void @ordinary(
// CHECK:       {{^[}]}}
HIDDEN void recursive(unsigned depth) {
  for (unsigned i = 0; i < depth; i++) ordinary(i), ends_in_a_call(i), recursive(i);
}
