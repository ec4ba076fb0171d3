// Every call of a chosen function is timed once, however it ends and whatever else is open.
//
// RUN: %scratch && for flags in -O2 -O0; do rm -f default.profpb && %cxx $flags -pthread %s -o prog && \
// RUN:   PATHPROF_TRACE=1 PATHPROF_CLOCK='chosen_*' ./prog && %packets ALL || exit; done
//
// Of a recursion, only the outermost call is in a band. The innermost of four sleeps least.
// ALL: (r := latency("chosen_recursion")).count == 400 and r.sum("calls") == 100
// ALL: (s := latency("chosen_sleeper")).count == 4 and s.percentile(25) >= 2 * ms
// ALL: s.percentile(75) >= 7 * ms and s.longest >= 10 * ms and s.total >= 25 * ms
//
// ALL: latency("chosen_thrower").count == 900 and latency("chosen_jumper").count == 100
// ALL: latency("chosen_sized").count == 100
//
// The first fiber's call holds a sleep, and ends while the second's is open.
// ALL: (f := latency("chosen_on_fiber")).count == 2 and f.longest >= 20 * ms
//
// More threads than have trees of their own. Each leaves one more call open as it exits.
// ALL: latency("chosen_in_thread").count == 300
#include <alloca.h>
#include <pthread.h>
#include <setjmp.h>
#include <ucontext.h>
#include <unistd.h>

#define NOINLINE extern "C" __attribute__((noinline))
static volatile int sink;
static jmp_buf back;
static ucontext_t scheduler, fibers[2];

NOINLINE void chosen_recursion(int depth) {
  if (depth > 1) chosen_recursion(depth - 1);
  sink = depth;
}

NOINLINE void chosen_sleeper(int depth) {
  if (depth > 1) chosen_sleeper(depth - 1);
  sink = usleep(2500);
}

NOINLINE void chosen_thrower(int depth) {
  if (depth == 1) throw depth;
  if (depth != 4) chosen_thrower(depth - 1);
  try {
    if (depth == 4) chosen_thrower(depth - 1);
  } catch (int) {
  }
  sink = depth;
}

NOINLINE void chosen_jumper() { longjmp(back, 1); }
NOINLINE void chosen_sized(int size) { sink = getcwd((char*)alloca(size), size) != nullptr; }
NOINLINE void chosen_on_fiber(int which) { sink = swapcontext(&fibers[which], &scheduler); }

NOINLINE void chosen_in_thread(bool exits) {
  if (exits) pthread_exit(nullptr);
  sink = 1;
}

static void runFibers() {
  static char stacks[2][1 << 16];
  for (int i = 0; i < 2; i++) {
    getcontext(&fibers[i]);
    fibers[i].uc_stack = {stacks[i], 0, sizeof stacks[i]};
    fibers[i].uc_link = &scheduler;
    makecontext(&fibers[i], (void (*)())chosen_on_fiber, 1, i);
  }
  swapcontext(&scheduler, &fibers[0]);
  usleep(20000);
  for (const int which : (int[]){1, 0, 1}) swapcontext(&scheduler, &fibers[which]);
}

int main() {
  for (volatile int i = 0; i < 100; i = i + 1) {
    chosen_recursion(4);
    try {
      chosen_thrower(6), chosen_thrower(3);
    } catch (int) {
    }
    if (setjmp(back) == 0) chosen_jumper();
    chosen_sized(100 * i + 1);
  }
  chosen_sleeper(4);
  runFibers();
  for (int i = 0; i < 300; i++) {
    pthread_t thread;
    const auto run = [](void* none) {
      return chosen_in_thread(false), chosen_in_thread(true), none;
    };
    pthread_create(&thread, nullptr, run, nullptr);
    pthread_join(thread, nullptr);
  }
}
