// A stripped program without debug information; the profile still names its functions.
//
// RUN: %case
// BUILD: $CC -g0 -s $SRC -o prog
// CALLS: hidden_step=5
// TIMED: "main;hidden_step" in stacks
__attribute__((noinline)) static void hidden_step(void) {
  for (volatile long i = 0; i < 200000; i++) {
  }
}

int main(void) {
  for (int i = 0; i < 5; i++) hidden_step();
}
