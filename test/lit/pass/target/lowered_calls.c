// An operation gets a slot for a library call exactly where the code generator makes one.
//
// Each build lists the callees of the slots, and the calls in the object file of the plain build.
// A name is listed as often as it is called.
//
// DEFINE: %{flags} =
// DEFINE: %{compare} = clang %{flags} -w -fno-math-errno -fPIC -S -emit-llvm %s -o plain.ll \
// DEFINE:   && clang %{flags} -Xclang -disable-llvm-passes -fPIC -c plain.ll -o plain.o \
// DEFINE:   && llvm-objdump -r plain.o | sed -n 's/.*_PLT32 *\(\w*\).*/\1/p' | sort > made \
// DEFINE:   && %opt -passes=pathprof-plan-frames,pathprof-print -disable-output plain.ll \
// DEFINE:      | sed -n 's/.*callee: "\(.*\)"/\1/p' | sort | diff made - \
// DEFINE:   && llvm-nm -u -j plain.o | grep -x __umodti3
// REQUIRES: x86_64
// RUN: %scratch
// REDEFINE: %{flags} = -O0
// RUN: %{compare}
// REDEFINE: %{flags} = -O2
// RUN: %{compare}
// REDEFINE: %{flags} = -Oz
// RUN: %{compare}
// REDEFINE: %{flags} = -O2 -ffast-math
// RUN: %{compare}
// REDEFINE: %{flags} = -O2 -frounding-math
// RUN: %{compare}
// REDEFINE: %{flags} = -O0 -march=x86-64-v3
// RUN: %{compare}
// REDEFINE: %{flags} = -O2 -march=x86-64-v3
// RUN: %{compare}
// REDEFINE: %{flags} = -O2 -march=x86-64-v3 -ffast-math
// RUN: %{compare}

typedef __int128 Wide;
typedef unsigned __int128 UnsignedWide;
typedef long double Long;
typedef __float128 Quad;
typedef _Float16 Half;
typedef double Pair __attribute__((vector_size(16)));

#define JOIN(a, b) a##b
#define NAME(number) JOIN(operation, number)
#define OPERATION(Result, Type, expression) \
  void NAME(__COUNTER__)(Result * result, Type x, Type y) { *result = expression; }

// At -O0 the code generator sometimes sees that two loads give one angle, and the pass never does.
#ifdef __OPTIMIZE__
#define SAME x
#else
#define SAME y
#endif

// clang-format off
#define MATH(Type, suffix)                                               \
  OPERATION(Type, Type, __builtin_floor##suffix(x))                      \
  OPERATION(Type, Type, __builtin_ceil##suffix(x))                       \
  OPERATION(Type, Type, __builtin_trunc##suffix(x))                      \
  OPERATION(Type, Type, __builtin_rint##suffix(x))                       \
  OPERATION(Type, Type, __builtin_nearbyint##suffix(x))                  \
  OPERATION(Type, Type, __builtin_round##suffix(x))                      \
  OPERATION(Type, Type, __builtin_roundeven##suffix(x))                  \
  OPERATION(long, Type, __builtin_lround##suffix(x))                     \
  OPERATION(long, Type, __builtin_llround##suffix(x))                    \
  OPERATION(long, Type, __builtin_lrint##suffix(x))                      \
  OPERATION(long, Type, __builtin_llrint##suffix(x))                     \
  OPERATION(Type, Type, __builtin_fma##suffix(x, y, x))                  \
  OPERATION(Type, Type, __builtin_fmin##suffix(x, y))                    \
  OPERATION(Type, Type, __builtin_fmod##suffix(x, y))                    \
  OPERATION(Type, Type, __builtin_sqrt##suffix(x))                       \
  OPERATION(Type, Type, __builtin_fabs##suffix(x))                       \
  OPERATION(Type, Type, __builtin_exp##suffix(x))                        \
  OPERATION(Type, Type, __builtin_pow##suffix(x, y))                     \
  OPERATION(Type, Type, __builtin_pow##suffix(x, 0.75))                  \
  OPERATION(Type, Type, __builtin_sin##suffix(x) + __builtin_cos##suffix(SAME)) \
  OPERATION(Type, Type, x * y + 3)                                       \
  OPERATION(Type, Type, x * 2)                                           \
  OPERATION(Type, Type, x / y)                                           \
  OPERATION(int, Type, x < y)                                            \
  OPERATION(int, Type, x)                                                \
  OPERATION(Wide, Type, x)                                               \
  OPERATION(UnsignedWide, Type, x)                                       \
  OPERATION(Type, Wide, x)                                               \
  OPERATION(Type, long, x)                                               \
  OPERATION(double, Type, x)                                             \
  OPERATION(Half, Type, x)

MATH(float, f)
MATH(double, )
MATH(Long, l)
MATH(Quad, f128)

OPERATION(float, Half, x)
OPERATION(double, double, __builtin_powi(x, y))
OPERATION(double, double, __builtin_powi(x, 5))
OPERATION(double, double, __builtin_powi(x, 1023))

OPERATION(Wide, Wide, x / y)
OPERATION(Wide, Wide, x % y)
OPERATION(Wide, Wide, x * y)
OPERATION(Wide, Wide, x / 8)
OPERATION(Wide, Wide, x / 3)
OPERATION(UnsignedWide, UnsignedWide, x / y)
OPERATION(UnsignedWide, UnsignedWide, x % y)
OPERATION(UnsignedWide, UnsignedWide, x % 8)
OPERATION(UnsignedWide, UnsignedWide, x / 10)
OPERATION(UnsignedWide, UnsignedWide, x % 1000003)

OPERATION(void*, void*, __builtin_memset(x, 0, 400))
OPERATION(void*, void*, __builtin_memcpy(x, y, 4000))
OPERATION(Wide, Wide*, __atomic_load_n(x, __ATOMIC_SEQ_CST))

OPERATION(Pair, Pair, __builtin_elementwise_floor(x))
OPERATION(Pair, Pair, __builtin_elementwise_sin(x))
