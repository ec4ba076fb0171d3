// A call by an alias or an ifunc is a call to the profiled function, with or without its timers.
//
// RUN: %scratch && %cc -O2 -g -c %s -o main.o
// RUN: for mode in all paths; do rm -f default.profpb && \
// RUN:   PATHPROF_MODE=$mode %cc -O2 -g -DCALLEES %s main.o -o app && ./app && \
// RUN:   pathprof-show --flat --sort=calls | FileCheck %s --implicit-check-not=[library] || exit 1; done
//
// CHECK-DAG: {{ 300 .*}} sum aliases.c
// CHECK-DAG: {{ 100 .*}} scale.{{avx2.0|default.1}} aliases.c
#ifdef CALLEES
int sum(int count) {
  int total = 0;
  for (int i = 0; i < count; i++) total += i ^ total;
  return total;
}

int total(int count) __attribute__((alias("sum")));
int fallback(int count) __attribute__((weak, alias("sum")));

__attribute__((target_clones("avx2", "default"))) int scale(int value) { return 3 * value; }
#else
int sum(int count);
int total(int count);
int fallback(int count);
int scale(int value);

int main(void) {
  int all = 0;
  for (int i = 0; i < 100; i++) all += sum(i) + total(i) + fallback(i) + scale(i);
  return all == 1;
}
#endif
