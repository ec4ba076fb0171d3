// A real trace, cut by a dump, by its ring and by a crash.
//
// RUN: %scratch && %cc -O1 %s && not --crash env PATHPROF_TRACE=1 ./a.out
// DEFINE: %{read} = %python %S/Inputs/read_trace.py
// RUN: pathprof-export --format=trace | %{read} | FileCheck %s
// CHECK-COUNT-3: call main;step {{[0-9]}}
// CHECK:         call main;dumping {{[0-9]}}
// CHECK:         cut main;crashing {{[0-9]}}
// CHECK:         cut main {{[0-9]}}
//
// RUN: pathprof-export --format=trace --dump=2 | %{read} \
// RUN:   | FileCheck %s --check-prefix=SECOND --implicit-check-not=step
// SECOND: cut main;dumping {{[0-9]}}
//
// The whole of the trace has the times of the profile.
// RUN: pathprof-show --json --raw-times > whole.json && pathprof-show --json --from=0 > span.json
// RUN: jq -se 'map(.functions[] | select(.name == "step") | [.calls, .total_ns]) | .[0] == .[1]' \
// RUN:   whole.json span.json
//
// RUN: rm default.profpb && not --crash env PATHPROF_TRACE=1 PATHPROF_TRACE_KB=4 ./a.out many
// RUN: pathprof-export --format=trace 2> errors | %{read} | FileCheck %s --check-prefix=RING
// RING: call main;step {{[0-9]}}
// RING: cut main {{[0-9]}}
// RING: lost {{.*}} overwritten in the ring 0-
// RUN: grep 'The ring of 1 thread filled up' errors
#include <pathprof.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((noinline)) void step(void) { usleep(100); }

__attribute__((noinline)) void dumping(void) {
  pathprof_dump();
  usleep(100);
}

__attribute__((noinline)) void crashing(void) {
  usleep(100);
  abort();
}

int main(int argc, char** argv) {
  for (int i = 0; i < (argc > 1 ? 300 : 3); i++) step();
  dumping();
  crashing();
}
