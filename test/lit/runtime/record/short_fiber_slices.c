// A fiber is started from one place and resumed from another, for slices too short to be clocked.
// Its time is its own, and not that of whoever resumed it.
//
// RUN: %case all:-O2
// EXPECT: f("step")["self_ns"] > 2 * (f("resume")["self_ns"] + f("round_of")["self_ns"])
// EXPECT: f("step")["self_ns"] > f("swapcontext")["self_ns"] / 2
// EXPECT: f("step")["calls"] == f("resume")["calls"] + 1
#include <ucontext.h>

#include "Inputs/work.h"

static ucontext_t scheduler, context;
static char stack[1 << 16];

NOINLINE void step(void) { WORK(1500); }

NOINLINE void fiber(void) {
  for (;;) step(), swapcontext(&context, &scheduler);
}

NOINLINE void resume(void) { swapcontext(&scheduler, &context), sink++; }

NOINLINE void round_of(int slices) {
  while (slices-- > 0) resume();
}

int main(void) {
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&context, fiber, 0);
  swapcontext(&scheduler, &context);
  FOR_A_WHILE round_of(500);
}
