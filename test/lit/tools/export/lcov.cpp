// genhtml reads the export. Code that never ran is 0, and code that ran before a throw or an exit
// is not.
// RUN: %scratch && %cxx -O0 -g %s -o app && ./app
// RUN: pathprof-export --format=lcov -o out.info 2>&1 | not grep warning
// RUN: FileCheck %s < out.info
// RUN: genhtml --branch-coverage -o html out.info 2> errors | FileCheck %s --check-prefix=GENHTML
// RUN: count 0 < errors
// GENHTML: functions..: 80.0% (4 of 5 functions)
// GENHTML: branches...: 66.7% (4 of 6 branches)

// RUN: %cxx -O0 %s -o app && rm default.profpb && ./app
// RUN: not pathprof-export --format=lcov 2>&1 | grep 'Compile with -g'

extern "C" void exit(int);
volatile int sink;

// CHECK: SF:{{.*}}lcov.cpp
void never() {  // CHECK-DAG: FN:[[#@LINE]],_Z5neverv
  if (sink)     // CHECK-DAG: BRDA:[[#@LINE]],0,0,-
    sink = 1;   // CHECK-DAG: {{^}}DA:[[#@LINE]],0
}  // CHECK-DAG: FNDA:0,_Z5neverv

void often(int i) {  // CHECK-DAG: FNDA:10,_Z5ofteni
  if (i < 3)         // CHECK-DAG: BRDA:[[#@LINE]],0,{{.}},7
    sink = 2;        // CHECK-DAG: {{^}}DA:[[#@LINE]],3
}

void fail() {
  sink = 3;  // CHECK-DAG: {{^}}DA:[[#@LINE]],1
  throw 1;
}

void leave() {
  sink = 4;  // CHECK-DAG: {{^}}DA:[[#@LINE]],1
  exit(0);
}

int main() {
  for (int i = 0; i < 10; i++) often(i);
  try {
    fail();  // CHECK-DAG: {{^}}DA:[[#@LINE]],1
  } catch (...) {
    leave();  // CHECK-DAG: {{^}}DA:[[#@LINE]],1
  }
  never();  // CHECK-DAG: {{^}}DA:[[#@LINE]],0
}
