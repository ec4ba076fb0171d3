// A whole run: inlined and library frames, a callback, waiting, and times that add up.
// RUN: %scratch && %cc -O2 -g %s -o app && ./app
// RUN: pathprof-show --tree --top=0 --sort=cpu | FileCheck %s
// RUN: pathprof-show --json | %python %S/Inputs/query.py \
// RUN:   'sum(each["self_ns"] or 0 for each in functions) + summary["outside_ns"] - summary["wall_ns"]' \
// RUN:   'f["usleep"]["total_ns"] >= 20000000 > 2 * f["usleep"]["cpu_ns"]' \
// RUN:   | FileCheck %s --check-prefix=JSON --match-full-lines
// JSON:      0
// JSON-NEXT: True
#include <stdlib.h>
#include <unistd.h>

static int values[5000];

static int byValue(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

static void order(void) { qsort(values, 5000, sizeof(int), byValue); }

int main(void) {
  for (int i = 0; i < 5000; i++) values[i] = i * 7919 % 5000;
  order();
  // CHECK:      - {{.*}} order [inlined] from real_program.c:[[@LINE-1]]
  // CHECK-NEXT: 1 {{.*}}└ qsort [library] from real_program.c:[[@LINE-6]]
  // CHECK-NEXT: └ byValue
  return usleep(20000);
}
