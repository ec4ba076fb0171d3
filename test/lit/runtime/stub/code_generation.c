// Flags that change how code is generated or assembled.
//
// REQUIRES: x86_64
// RUN: %case 'all:-O2 -fno-pic -no-pie' 'all:-O2 -masm=intel' 'edges:-O0 -masm=intel' 'all:-O1 -mcmodel=large' 'all:-O2 -fno-integrated-as' 'all:-Oz -g -gsplit-dwarf -fno-plt -fvisibility=hidden' 'all:-O2 -save-temps' 'all:-O2 -mno-red-zone -mstackrealign -fstack-clash-protection -mretpoline' 'all:-O2 -fbasic-block-sections=all -fpatchable-function-entry=8' 'all:-Og -g -fno-asynchronous-unwind-tables -fzero-call-used-regs=all' 'all:-O2 -flto -fuse-ld=lld -fvisibility=hidden -fsanitize=cfi-icall -fno-sanitize-ignorelist'
// CALLS: classify=1000 report=1
#include <stdio.h>

static volatile int tally[3];

__attribute__((noinline)) static void classify(int i) {
  if (i % 3 == 0) tally[0]++;
  for (int bits = i; bits != 0; bits >>= 1) tally[1 + (bits & 1)]++;
}

static void (*volatile indirect)(int) = classify;

__attribute__((noinline)) void report(void) { printf("%d %d %d\n", tally[0], tally[1], tally[2]); }

int main(void) {
  for (int i = 0; i < 1000; i++) indirect(i);
  report();
}
