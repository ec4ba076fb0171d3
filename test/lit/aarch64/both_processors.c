// One source has the same paths on both processors, and their profiles can be summed.
//
// REQUIRES: cross
// RUN: %scratch && %cc -O2 -g %s -o arm && PATHPROF_FILE=arm.profpb %run ./arm
// RUN: env -u CCC_OVERRIDE_OPTIONS %cc -O2 -g %s -o x86 && PATHPROF_FILE=x86.profpb ./x86
// RUN: %expect --profile=arm.profpb 'sorted(paths("sort_out")) == [134, 266, 600]'
// RUN: %expect --profile=x86.profpb 'sorted(paths("sort_out")) == [134, 266, 600]'
// RUN: pathprof-merge -o default.profpb arm.profpb x86.profpb && %expect sort_out=2000
//
// The runtime takes nothing from a library that it does not take on x86-64.
// RUN: llvm-nm -uj %build/lib/libpathprof-rt.a | sort >x86.imports
// RUN: llvm-nm -uj %build/lib/aarch64-linux-gnu/libpathprof-rt.a | sort | comm -23 - x86.imports | count 0
static volatile int small, thirds, rest;

__attribute__((noinline)) void sort_out(int i) {
  if (i < 600) {
    small++;
  } else if (i % 3 == 0) {
    thirds--;
  } else {
    rest ^= i;
  }
}

int main(void) {
  for (int i = 0; i < 1000; i++) sort_out(i);
}
