// The program sees and sets its signal handling as it would unprofiled. Where its own handler lets
// the signal kill it after all, there is still a profile.
//
// musl's sysv_signal is just signal.
// NOT ON musl: one_shot_twice
// RUN: %case all:-O2 paths:-O0
// CALLS: work=100
// WITH ask: endings == ["exit 0"]
// WITH survive: endings == ["exit 0"]
// WITH survive: handled=3
// WITH restore: endings == ["signal 15 (SIGTERM)"]
// WITH raise_again: endings == ["signal 2 (SIGINT)"]
// WITH raise_again: handled=1
// WITH one_shot_crash: endings == ["signal 11 (SIGSEGV)"]
// WITH one_shot_crash: handled=1
// WITH one_shot_twice: endings == ["signal 14 (SIGALRM)"]
// WITH handled_assert: endings == ["signal 6 (SIGABRT)"]
// WITH handled_assert: handled=1
// WITH ignored_abort: endings == ["signal 6 (SIGABRT)"]
// WITH exit_as_handler: endings == ["_exit 15"]
// WITH suspended: endings == ["signal 15 (SIGTERM)"]
// WITH small_stack: endings == ["signal 15 (SIGTERM)"]
#define _GNU_SOURCE
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink, zero;
static int* volatile nowhere;

NOINLINE void work(void) { sink++; }
NOINLINE void handled(int number) { printf("handled %d\n", number); }
NOINLINE void informed(int number, siginfo_t* info, void* context) { handled(info->si_signo); }
NOINLINE void raise_again(int number) { handled(number), signal(number, SIG_DFL), raise(number); }

static const char* name(void* handler) {
  return handler == SIG_DFL    ? "default"
         : handler == SIG_IGN  ? "ignored"
         : handler == handled  ? "handled"
         : handler == informed ? "informed"
                               : "unknown";
}

static void show(void) {
  struct sigaction action;
  for (int number = 1; number < NSIG; number++) {
    if (sigaction(number, NULL, &action) != 0) continue;
    printf("%d %s %x %d\n", number, name(action.sa_handler), action.sa_flags,
           sigismember(&action.sa_mask, SIGHUP));
  }
  stack_t stack;
  sigaltstack(NULL, &stack);
  printf("stack %d %zu\n", stack.ss_flags, stack.ss_size);
}

static void once(int number) {
  struct sigaction action = {.sa_sigaction = informed, .sa_flags = SA_SIGINFO | SA_RESETHAND};
  sigaction(number, &action, NULL);
}

static void survive(void) {
  once(SIGTERM), signal(SIGABRT, handled), sysv_signal(SIGINT, handled), signal(SIGHUP, SIG_IGN);
  show();
  raise(SIGTERM), raise(SIGABRT), raise(SIGINT), raise(SIGHUP);
  show();
  puts(name(signal(SIGABRT, SIG_DFL))), puts(name(signal(SIGQUIT, handled)));
}

static void restore(void) {
  struct sigaction old;
  sigaction(SIGTERM, &(struct sigaction){.sa_handler = handled}, &old);
  sigaction(SIGTERM, &old, NULL);
  system("kill $PPID"), pause();
}

// The signal is blocked again as soon as sigsuspend returns.
static void suspended(void) {
  sigset_t all, none;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &none);
  raise(SIGTERM);
  sigsuspend(&none);
}

// Just enough for the kernel's frame and a modest handler, above a page that cannot be written.
static void small_stack(void) {
  char* memory = mmap(NULL, 1 << 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory, 1 << 14, PROT_NONE);
  const size_t frame = getauxval(AT_MINSIGSTKSZ) != 0 ? getauxval(AT_MINSIGSTKSZ) : 4096;
  sigaltstack(&(stack_t){.ss_sp = memory + (1 << 14), .ss_size = frame + 512}, NULL);
  raise(SIGTERM);
}

int main(int argc, char** argv) {
  setbuf(stdout, NULL);
  for (int i = 0; i < 100; i++) work();
#define ON(name) if (strcmp(argv[1], name) == 0)
  ON("ask") show();
  ON("survive") survive();
  ON("restore") restore();
  ON("raise_again") signal(SIGINT, raise_again), raise(SIGINT);
  ON("one_shot_crash") once(SIGSEGV), sink = *nowhere;
  ON("one_shot_twice") sysv_signal(SIGALRM, handled), raise(SIGALRM), ualarm(1000, 0), sleep(60);
  ON("handled_assert") signal(SIGABRT, handled), assert(zero);
  ON("ignored_abort") signal(SIGABRT, SIG_IGN), abort();
  ON("exit_as_handler") signal(SIGTERM, _exit), raise(SIGTERM);
  ON("suspended") suspended();
  ON("small_stack") small_stack();
}
