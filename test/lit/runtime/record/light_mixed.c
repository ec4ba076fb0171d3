// Units of mode `light` link with those of every mode, and with libraries that come and go.
//
// RUN: %scratch
// DEFINE: %{near} = 'abs(f("inner")["calls"] - 3000) <= 2 * f("inner")["calls_error"]'
// RUN: for mode in light all paths time; do \
// RUN:   PATHPROF_MODE=$mode %cc -O2 -c %s -o outer-$mode.o && \
// RUN:   PATHPROF_MODE=$mode %cc -O2 -c %s -DINNER -o inner-$mode.o || exit; done
// DEFINE: %{run} = -o prog && rm -f default.profpb && ./prog && %expect
//
// A call between two such units has one frame, also where it is a tail call.
// RUN: clang outer-light.o inner-light.o %{run} %{near} \
// RUN:   'stack("main;outer;inner", "self_cpu_ns") > 0.6 * cpu_ns' '"main;outer;inner;inner" not in stacks'
// RUN: clang outer-all.o inner-light.o %{run} %{near} outer=3000 \
// RUN:   'f("inner")["self_cpu_ns"] > 0.6 * cpu_ns' 'f("outer")["cpu_ns"] > 0.6 * cpu_ns'
// RUN: for mode in all time; do clang outer-light.o inner-$mode.o %{run} inner=3000 \
// RUN:   'f("inner")["self_cpu_ns"] > 0.6 * cpu_ns' || exit; done
// RUN: clang outer-light.o inner-paths.o %{run} inner=3000 \
// RUN:   'stack("main;outer;inner", "self_cpu_ns") > 0.6 * cpu_ns'
//
// RUN: PATHPROF_MODE=light %cc -O2 -fPIC -shared %s -DINNER -o inner.so
// RUN: %if !musl %{ clang -O2 -DLOADS %s %{run} %{near} \
// RUN:   'stack("inner", "self_cpu_ns") > 0.6 * cpu_ns' %}
// RUN: PATHPROF_MODE=light %cc -O2 -DLOADS %s %{run} %{near} \
// RUN:   'stack("main;outer;inner", "self_cpu_ns") > 0.6 * cpu_ns'
//
// An older reader would take the estimates for exact, so the run has a packet type that it lacks.
// RUN: protoc --decode_raw < default.profpb | grep -x ' *4: 17'
#ifdef INNER
static volatile unsigned sink;

void inner(void) {
  for (unsigned i = 0; i < 40000; i++) sink = sink * 3 + i;
}
#else
#include <dlfcn.h>

#ifdef LOADS
static void (*inner)(void);
#else
void inner(void);
#endif

__attribute__((noinline)) void outer(void) { inner(); }

int main(void) {
  for (int round = 0; round < 3; round++) {
#ifdef LOADS
    void* library = dlopen("./inner.so", RTLD_NOW);
    inner = dlsym(library, "inner");
#endif
    for (int i = 0; i < 1000; i++) outer();
#ifdef LOADS
    dlclose(library);
#endif
  }
}
#endif
