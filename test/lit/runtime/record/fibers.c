// A fiber keeps its own stack of frames, and the time while it is suspended is not its own.
//
// RUN: %case all:-O2 time:-O0
// CALLS: step=3 scheduler_waits=3
// EXPECT: f("step")["total_ns"] >= 30 * ms and stack("main;scheduler_waits", "total_ns") >= 60 * ms
// EXPECT: f("fiber")["total_ns"] + f("scheduler_waits")["total_ns"] <= wall_ns
// EXPECT: [name for name in stacks if name.endswith(";step")] == ["main;swapcontext;fiber;step"]
#include <ucontext.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
static ucontext_t scheduler, context;
static char stack[1 << 16];

NOINLINE void step(void) { usleep(10000), swapcontext(&context, &scheduler); }
NOINLINE void scheduler_waits(void) { usleep(20000); }
NOINLINE void fiber(void) {
  for (;;) step();
}

int main(void) {
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&context, fiber, 0);
  for (volatile int i = 0; i < 3; i++) swapcontext(&scheduler, &context), scheduler_waits();
}
