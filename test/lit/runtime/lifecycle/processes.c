// However a program makes processes or changes its surroundings, everything is counted once.
//
// RUN: %case all:-O2 edges:-O0
// RUN: %case %if !musl %{ 'paths:-O2 -static' %} 'paths:-O2 -fno-pic -no-pie'
// RUN: export PATHPROF_LIVE=1 && %case all:-O2
// CALLS: before=100
// WITH daemon: after=10
// WITH double_fork: after=30
// WITH _Fork: after=20
// WITH raw_fork: after=20
// WITH raw_clone: after=20
// WITH raw_clone3: after=20
// WITH assembly_clone3: after=20
// WITH any_number: after=20
// WITH clone: after=20
// WITH clone_sharing_memory: after=20
// WITH first_in_namespace: after=20
// WITH fork_in_threads: after=410
// WITH fork_then_exec: after=20
// WITH fork_then_crash: after=20
// WITH system: after=10
// WITH change_folder: after=10
// WITH close_all: after=10
// WITH use_all_descriptors: after=10
// WITH clear_environment: after=10
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
static _Thread_local volatile int sink;

NOINLINE void before(void) { sink++; }
NOINLINE void after(void) { sink--; }

static void finish(void) {
  for (int i = 0; i < 10; i++) after();
}

static void* fork_often(void* unused) {
  for (int i = 0; i < 10; i++) {
    const pid_t child = fork();
    if (child == 0) finish(), _exit(0);
    waitpid(child, NULL, 0);
  }
  return unused;
}

static void fork_in_threads(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, fork_often, NULL);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}

static int cloned(void* status) { return finish(), *(int*)status; }

static void clone_and_wait(int flags) {
  static _Alignas(16) char stack[8192];
  int status = 5;
  waitpid(clone(cloned, stack + sizeof stack, flags | SIGCHLD, &status), &status, 0);
  printf("%d\n", status);
}

// Where namespaces are allowed, the child is process 1, which a SIGTERM does not even interrupt.
static void first_in_namespace(void) {
  const int is_first = unshare(CLONE_NEWPID) == 0;
  const pid_t child = fork();
  if (child == 0 && is_first) printf("%d\n", usleep(50000));
  if (child == 0) return;
  while (waitpid(child, NULL, WNOHANG) == 0) kill(child, is_first ? SIGTERM : 0), usleep(1000);
}

#ifndef SYS_fork
#define SYS_fork SYS_clone
#endif

static long clone3_arguments[8] = {[4] = SIGCHLD};
static volatile long any_number = SYS_fork;

static long assembly_call(long number, long first, long second) {
#ifdef __aarch64__
  register long x8 __asm__("x8") = number, result __asm__("x0") = first, x1 __asm__("x1") = second;
  __asm__ volatile("svc #0" : "+r"(result) : "r"(x8), "r"(x1) : "memory");
#else
  long result;
  __asm__ volatile("syscall"
                   : "=a"(result)
                   : "0"(number), "D"(first), "S"(second)
                   : "rcx", "r11", "memory");
#endif
  return result;
}

static void use_all_descriptors(void) {
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){20, 20});
  while (open("/dev/null", O_RDONLY) >= 0) continue;
}

// In a position-dependent program, this makes an entry of the PLT the address of clone.
void* volatile address_of_clone;

int main(int argc, char** argv) {
  address_of_clone = (void*)clone;
  for (int i = 0; i < 100; i++) before();
#define ON(name) if (strcmp(argv[1], name) == 0)
  ON("daemon") daemon(0, 1);
  ON("double_fork") if (fork() == 0) setsid(), fork();
  ON("_Fork") _Fork();
  ON("raw_fork") syscall(SYS_fork, SIGCHLD, 0);
  ON("raw_clone") syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
  ON("raw_clone3") syscall(SYS_clone3, clone3_arguments, sizeof clone3_arguments);
  ON("assembly_clone3") assembly_call(SYS_clone3, (long)clone3_arguments, sizeof clone3_arguments);
  ON("any_number") syscall(any_number, SIGCHLD, 0);
  ON("clone") clone_and_wait(0);
  ON("clone_sharing_memory") clone_and_wait(CLONE_VM | CLONE_VFORK);
  ON("first_in_namespace") first_in_namespace();
  ON("fork_in_threads") fork_in_threads();
  ON("fork_then_exec") if (fork() == 0) finish(), execlp("true", "true", NULL);
  ON("fork_then_crash") if (fork() == 0) finish(), abort();
  ON("system") system("ls /proc/self/fd"), pclose(popen("true", "r"));
  ON("change_folder") chdir("/");
  ON("close_all") closefrom(0);
  ON("use_all_descriptors") use_all_descriptors();
  ON("clear_environment") clearenv(), memset(argv[0], 'x', strlen(argv[0]));
  finish();
}
