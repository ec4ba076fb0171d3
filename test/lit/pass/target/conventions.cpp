// Every way of passing arguments survives the slow paths, which a first call takes: other calling
// conventions, vectors, variadic functions, structures, and thunks that pass on what they get.
//
// REQUIRES: x86_64
// RUN: %case
// CALLS: windows=3 __regcall3__registers=3 keeps_all=3 vectors=3 variadic=3 by_value=3 sized=3 in_thunk=3
#include <stdarg.h>
#include <stdio.h>
#define NOINLINE extern "C" __attribute__((noinline))
static volatile long sink;
using Vector = double __attribute__((vector_size(16)));
struct Large {
  long words[9];
};

NOINLINE __attribute__((ms_abi)) double windows(int a, double b, long c, float d, int e) {
  return sink = a, a + b + c + d + e;
}
NOINLINE __attribute__((regcall)) long registers(long a, long b, long c, long d, long e, long f,
                                                 long g, long h, long i, long j, long k) {
  return sink = a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + j * k;
}
NOINLINE __attribute__((preserve_all)) void keeps_all(long a) { sink = a; }
NOINLINE Vector vectors(Vector a, Vector b) { return sink = 1, a * b; }
NOINLINE double variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  double sum = 0;
  while (count-- > 0) sum += va_arg(list, double);
  va_end(list);
  return sink = 1, sum;
}
NOINLINE Large by_value(Large large) { return sink = large.words[8]++, large; }
NOINLINE long sized(int size) {
  alignas(256) volatile char aligned = 1;
  auto* bytes = static_cast<volatile char*>(__builtin_alloca(size));
  return bytes[size - 1] = aligned, reinterpret_cast<long>(&aligned) % 256;
}
NOINLINE void in_thunk(double value) { sink = sink + value; }

struct First {
  virtual void first() {}
};
struct Second {
  virtual void log(int count, ...) = 0;
};
struct Both : First, Second {
  void log(int count, ...) override {
    va_list list;
    va_start(list, count);
    in_thunk(va_arg(list, double));
    va_end(list);
  }
};

int main(int argc, char**) {
  Both both;
  Second* volatile second = &both;
  for (int i = argc; i < argc + 3; i++) {
    const double half = i / 2.0;
    keeps_all(i);
    second->log(1, half * 8);
    printf("%ld %f\n", sink, half);
    printf("%f %ld\n", windows(i, half, 3, 4, 5), registers(i, 2, 3, 4, 5, 6, 7, 8, 9, 10, i));
    printf("%f %f\n", vectors(Vector{1, half}, Vector{3, 4})[1], variadic(2, half, 0.25));
    printf("%ld %ld\n", by_value({{[8] = i}}).words[8], sized(i * 100));
  }
}
