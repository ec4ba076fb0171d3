// A call of a null pointer crashes as it would have, with a profile, and a handler can run after it.
//
// RUN: %case all:-O2
// WITH crash: call=1
// WITH handle: call=3 on_crash=3
#include <setjmp.h>
#include <signal.h>

static void (*volatile pointer)(void);
static sigjmp_buf back;

void on_crash(int number) { siglongjmp(back, 1); }

__attribute__((noinline)) void call(void) { pointer(), pointer = 0; }

int main(int argc, char** argv) {
  if (argv[1][0] == 'h') signal(SIGSEGV, on_crash);
  for (volatile int i = 0; i < 3; i++) {
    if (sigsetjmp(back, 1) == 0) call();
  }
}
