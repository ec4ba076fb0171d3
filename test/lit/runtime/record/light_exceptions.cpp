// The marks of mode `light` are in the unwind tables that exceptions use, and both copies of a loop
// have their landing pads. The time of an exception is not that of the function which catches it.
//
// RUN: %case light:-O2 'light:-O0 -g' 'light:-O2 -flto=thin -fuse-ld=lld'
// LIGHT: abs(f('thrower(long)')['calls'] - 200000) <= 2 * f('thrower(long)')['calls_error']
// LIGHT: stack('main;_Unwind_RaiseException', 'self_cpu_ns') > 0.4 * cpu_ns
#include <cstdio>
#include <stdexcept>

struct Guard {
  long& sum;
  ~Guard() { sum += 3; }
};

[[gnu::noinline]] long thrower(long i) {
  if (i % 4 == 0) throw std::out_of_range("no");
  return i;
}

int main() {
  long sum = 0;
  for (long i = 0; i < 200000; i++) {
    try {
      const Guard guard{sum};
      sum += thrower(i);
    } catch (const std::exception& error) {
      sum ^= error.what()[i % 8 / 4];
    }
  }
  std::printf("%ld\n", sum);
}
