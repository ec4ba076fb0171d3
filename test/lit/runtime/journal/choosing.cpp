// PATHPROF_CLOCK takes names as people write them, clocks every call of each match, and says what
// it cannot clock.
//
// RUN: %scratch && %cxx -std=c++20 -O2 %s -o prog
// RUN: PATHPROF_CLOCK='handle, db::*,Table<int, 3>::find(int),::top,operator<,looped' ./prog 2>err
// RUN: %packets NAMES && not grep . err
// NAMES: latency("_ZN12_GLOBAL__N_16handleEi").count == latency("_ZN3app2db3getEi").count == 1000
// NAMES: latency("_ZNK5TableIiLi3EE4findEi").count == latency("_Z3topi").count == 1000
// NAMES: latency("_ZNK5TableIiLi3EEltEi").count == latency("_ZL6loopedi").count == 1000
// NAMES: len(clocked) == 6 and globs["db::*"] == (True, {"app::db::tiny": "INLINED"})
//
// RUN: rm default.profpb
// RUN: PATHPROF_CLOCK=tiny,mixed,skipped,resumed,absent,getpid ./prog 2>&1 | FileCheck %s
// RUN: %packets MISSES
// CHECK: PATHPROF_CLOCK: tiny matches nothing that can be clocked: app::db::tiny was inlined
// CHECK-SAME: __attribute__((noinline))
// CHECK-NEXT: PATHPROF_CLOCK: mixed was inlined in places with no frame
// CHECK-NEXT: skipped matches nothing that can be clocked: skipped is not instrumented
// CHECK-NEXT: resumed matches nothing that can be clocked: resumed is a coroutine
// CHECK-NEXT: absent matches no function that can be clocked{{$}}
// CHECK-NEXT: getpid matches no function that can be clocked: it is in a library
// MISSES: globs["mixed"] == (True, {"mixed": "PARTLY_INLINED"}) and globs["absent"] == (False, {})
// MISSES: globs["skipped"] == (False, {"skipped": "SKIPPED"})
// MISSES: globs["resumed"] == (False, {"resumed": "COROUTINE"})
//
// RUN: PATHPROF_CLOCK=' , ' PATHPROF_TRACE=yes ./prog 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: PATHPROF_TRACE=1 PATHPROF_TRACE_KB=0 ./prog 2>&1 | FileCheck %s --check-prefix=SIZE
// BAD-DAG: PATHPROF_CLOCK names no function; ignoring
// BAD-DAG: PATHPROF_TRACE must be 0 or 1; ignoring yes
// SIZE: PATHPROF_TRACE_KB must be from 1 to 1048576; ignoring 0
//
// RUN: PATHPROF_MODE=paths %cxx -std=c++20 -O2 %s -o prog
// RUN: PATHPROF_CLOCK=handle ./prog 2>&1 | FileCheck %s --check-prefix=MODE
// MODE: handle matches no function that can be clocked. Only the modes all and time have timers
//
// RUN: rm default.profpb && ./prog && %packets OFF
// OFF: not clocked and not globs and not traces
#include <unistd.h>

#include <coroutine>
#define NOINLINE __attribute__((noinline))
volatile int sink;

namespace {
NOINLINE void handle(int i) { sink = i; }
}  // namespace

namespace app::db {
NOINLINE void get(int i) { sink = i + 1; }
inline void tiny(int i) { sink = i + 2; }
}  // namespace app::db

namespace other {
NOINLINE void top(int i) { sink = i + 3; }
}  // namespace other

template <typename T, int kSize>
struct Table {
  NOINLINE void find(T i) const { sink = i + kSize; }
  NOINLINE bool operator<(T i) const { return sink < i; }
};

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

NOINLINE Task resumed() { co_return; }
NOINLINE void top(int i) { sink = i + 4; }
NOINLINE __attribute__((no_profile_instrument_function)) void skipped() { sink = 5; }
void mixed(int i) { sink = i + 6; }

static void looped(int trips) {
  for (int i = 0; i <= trips % 5; i++) sink = i;
}

int main() {
  for (int i = 0; i < 1000; i++) {
    handle(i), app::db::get(i), app::db::tiny(i), other::top(i), top(i), skipped(), mixed(i);
    Table<int, 3>().find(i);
    sink = Table<int, 3>() < i;
    looped(i);
    resumed();
  }
  sink = getpid();
}
