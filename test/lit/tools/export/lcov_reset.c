// A function that is running at a reset has run, but the lines before the reset have not.
// RUN: %scratch && %cc -O0 -g %s -o app && ./app
// RUN: pathprof-export --format=lcov | FileCheck %s

// Where the path that is under way cannot be cut there, the export says so.
// RUN: rm default.profpb && env PATHPROF_MODE=paths PATHPROF_CUT_PATHS=0 %cc -O0 -g %s -o app
// RUN: ./app && pathprof-export --format=lcov -o out.info 2>&1 | grep 'are approximate'

#include <pathprof.h>

static volatile int sink;

int main(int argc, char** argv) {  // CHECK: FNDA:1,main
  if (argc > 0) sink = 1;          // CHECK: {{^}}DA:[[#@LINE]],0
  pathprof_reset();
  sink = 2;  // CHECK: {{^}}DA:[[#@LINE]],1
}
