// One function does not take in busy callees without end, even though each is then dropped: the time
// to compile it would grow with the square of its size.
//
// RUN: %cc -std=c++20 -Wno-deprecated-volatile -O2 -S -emit-llvm %s -o - | FileCheck %s
#include <utility>

volatile unsigned state;

#define FOUR(step) step, step, step, step

template <unsigned kSalt>
void stir(unsigned x) {
  FOUR(FOUR(state = state * 31 + x + kSalt)), FOUR(state = state * 31 + x);
}

// CHECK-LABEL: define {{.*}} @busy(
// CHECK-NOT:     call void @_Z4stirILj1EEvj(
// CHECK:         call void @_Z4stirILj99EEvj(
extern "C" void busy(unsigned times) {
  [&]<unsigned... kSalts>(std::integer_sequence<unsigned, kSalts...>) {
    for (unsigned i = 0; i < times; i++) (stir<kSalts + 1>(i), ...);
  }(std::make_integer_sequence<unsigned, 100>());
}
