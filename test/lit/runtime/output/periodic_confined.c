// Periodic writes do no harm to a program that has little stack, or has given up its rights.
//
// RUN: %scratch && %cc -O2 %s -o prog && export PATHPROF_EVERY=10ms
// RUN: ./prog handler > calls && %expect work=$(cat calls)
//
// Without mmap, each write must use the same spare pages again.
// RUN: rm default.profpb && ./prog no_mmap 2>&1 > calls | count 0
// RUN: %expect work=$(cat calls) 'not noted("memory")'
//
// A jail is left as it is, and the file that was held open gets every write.
// RUN: %if root %{ PATHPROF_FILE='%%t{%%s}/out' ./prog chroot > calls && rmdir jail && \
// RUN:   cat [0-9]*/out > all && %expect --profile=all work=$(cat calls) %}
//
// Many children with a file each describe their code only twice.
// RUN: PATHPROF_FILE=own/%%p ./prog children > calls && cat own/* > all
// RUN: test $(pathprof-show --packets all | grep -c ' schema') -le $((2 * $(ls own | wc -l)))
#define _GNU_SOURCE
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
enum { kPage = 4096 };
static volatile int calls;

__attribute__((noinline)) void work(void) { calls++; }

static void serve(int turns) {
  while (turns-- > 0) work(), usleep(10000);
}

static void onSignal(int number) { serve(10); }

// The stack has room for the kernel's frame and a few pages, above a guard.
static void serveOnSmallStack(void) {
  const size_t size = getauxval(AT_MINSIGSTKSZ) + 3 * kPage;
  char* pages = mmap(NULL, kPage + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  mprotect(pages, kPage, PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = pages + kPage, .ss_size = size}, NULL);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = onSignal, .sa_flags = SA_ONSTACK}, NULL);
  serve(1), raise(SIGUSR1);
}

static int forbidMmap(void) {
  struct sock_filter program[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, program});
}

int main(int argc, char** argv) {
#define ON(name) if (strcmp(argv[1], name) == 0)
  ON("handler") serveOnSmallStack();
  ON("no_mmap") {
    if (forbidMmap() != 0) return 1;
    serve(150);
  }
  ON("chroot") {
    if (mkdir("jail", 0777) != 0 || chroot("jail") != 0) return 1;
    serve(10);
  }
  for (int i = 0; i < 40; i++) {
    ON("children") if (fork() == 0) return serve(15), 0;
  }
  while (wait(NULL) > 0) continue;
  printf("%d\n", calls);
}
