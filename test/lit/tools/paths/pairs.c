// Pairs are of one run of a loop, and an inner loop does not come between two trips.
//
// RUN: %case "all:-O0 -g" "all:-O2 -g" "paths:-O3 -g"
// ENV: PATHPROF_DETAIL=pairs PATHPROF_DETAIL_FOR=run,alternate
//
// EXPECT: pairs_of("run") == {("case 'a'", "case 'b'"): 20, ("case 'b'", "case 'a'"): 10, ("case 'b'", "case 'b'"): 10, ("case 'b'", "case '.'"): 10}
// EXPECT: pairs_of("alternate") == {("i % 2: no", "i % 2: yes"): 3, ("i % 2: yes", "i % 2: no"): 2}
// EXPECT: pairs_of("main") == {}
//
// RUN: cd %t/1-all && pathprof-show --branches | FileCheck %s
// CHECK:      Pairs of trips
// CHECK-NEXT: for (;;) pairs.c:[[#@LINE+11]] in run
// CHECK-NEXT: 20 40.0% case 'a' then case 'b'
//
// RUN: not env PATHPROF_DETAIL=trips,pair %cc -c %s 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: PATHPROF_DETAIL has 'pair'; the valid values are trips, pairs
// RUN: not env PATHPROF_DETAIL=pairs PATHPROF_MODE=edges %cc -c %s 2>&1 | FileCheck %s --check-prefix=MODE
// MODE: PATHPROF_DETAIL=pairs needs paths
volatile int last, three = 3;
__attribute__((noinline)) void note(int value) { last = value; }

__attribute__((noinline)) void run(const char* code) {
  for (;;) {
    while (*code == ' ') code++;
    switch (*code++) {
      case 'a':
        for (int k = 0; k < three; k++) note(k);
        break;
      case 'b':
        note(2);
        break;
      case '.':
        return;
    }
  }
}

__attribute__((noinline)) void alternate(int n) {
  for (int i = 0; i < n; i++) {
    if (i % 2) note(i);
  }
}

int main(void) {
  for (int round = 0; round < 10; round++) {
    if (round == 4) alternate(6);
    run("a b  abb.");
  }
}
