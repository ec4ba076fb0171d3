// The line that closes one arm and tests for the next has the count of the test, and a brace has none.
// RUN: %scratch && %cc -O0 -g %s -o app && ./app
// RUN: pathprof-export --format=lcov | FileCheck %s
// RUN: rm default.profpb && %cc -O2 -g %s -o app && ./app
// RUN: pathprof-export --format=lcov | FileCheck %s

static volatile int common, rare;

__attribute__((noinline)) void sort(int value) {
  if (value >= 100) {           // CHECK: {{^}}DA:[[#@LINE]],1000{{$}}
    common++;                   // CHECK: {{^}}DA:[[#@LINE]],900{{$}}
  } else if (value % 2 == 0) {  // CHECK: {{^}}DA:[[#@LINE]],100{{$}}
    rare++;                     // CHECK: {{^}}DA:[[#@LINE]],50{{$}}
  }
  if (value >= 0) {
    common++;
  } else if (rare) {  // CHECK: {{^}}DA:[[#@LINE]],0{{$}}
    rare++;
  }
  if (value < 0) {  // CHECK: {{^}}DA:[[#@LINE]],1000{{$}}
    rare = 1;       // CHECK-NEXT: DA:[[#@LINE]],0{{$}}
  } else {
    common++;  // CHECK-NEXT: DA:[[#@LINE]],1000{{$}}
  }
}

int main(void) {
  for (int value = 0; value < 1000; value++) sort(value);
}
