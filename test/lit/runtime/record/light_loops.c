// Mode `light` counts loops of every shape without bias.
//
// RUN: %scratch && export PATHPROF_MODE=light PATHPROF_RATE=0.5
// RUN: for flags in -O0 -O2 -O3; do \
// RUN:   %cc $flags -g -fverify-intermediate-code %s -o prog && rm -f default.profpb && ./prog && \
// RUN:   %python %S/Inputs/within_errors.py %s || exit; done
static volatile unsigned sink, rounds = 200, many = 3000000;

// Neither loop comes to a check of its own, though the two together have more than a burst's trips.
__attribute__((noinline)) void one_after_another(void) {
  for (unsigned i = rounds; i > 0; i--) {
    if (sink != 0) sink++;
    sink = 1;  // ran 4000000
  }
  for (unsigned i = rounds; i > 0; i--) {
    if (sink != 0) sink++;
    sink = 2;  // ran 4000000
  }
}

// It is called once, and its loop has two ways in.
__attribute__((noinline)) void tangled(unsigned left) {
  if (sink == 0) goto second;
first:
  sink = 1;  // ran 3000000
second:
  if (sink != 0) sink++;
  if (--left != 0) goto first;
}

// Each is called once, and makes no calls.
__attribute__((noinline)) void straight(unsigned trips) {
  for (unsigned i = 0; i < trips; i++) {
    sink = i;  // ran 3000000
  }
}

__attribute__((noinline)) void branchy(unsigned trips) {
  for (unsigned i = 0; i < trips; i++) {
    if (i % 3 == 0) {
      sink = i;  // ran 1000000
    }
  }
}

__attribute__((noinline)) void until_zero(void) {
  for (sink = many; sink != 0; sink--) {
    if (sink % 3 == 0) {
      rounds = 0;  // ran 1000000
    }
  }
}

int main(void) {
  for (int i = 0; i < 20000; i++) one_after_another();
  straight(many);
  branchy(many);
  tangled(many);
  until_zero();
}
