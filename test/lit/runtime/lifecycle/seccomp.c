// A program confines itself with a filter that kills for any other system call. It prints and ends
// as the plain one does, and has as much of a profile as the filter permits.
//
// RUN: %case all:-O2 edges:-O0 'all:-O2 -static'
// BUILD: $PLAIN_CC -c -DLIBRARY $SRC -o unseen.o && $CC $SRC unseen.o -lseccomp -o prog
// CALLS: before=1
// WITH prctl: work=30
// WITH prctl: noted("hid the CPU clock") and endings.count("exit 0") == 1
// WITH system_call: work=30
// WITH libseccomp: work=30
// WITH no_mmap: work=30
// WITH threads: work=60
// WITH crash: noted("no way to catch a fatal signal")
// WITH only_stdout: noted("forbids writing the profile")
// WITH strict: work=30
// WITH strict: noted("only as fine as the kernel's tick")
// WITH refused: "signal 11 (SIGSEGV)" in endings and not noted("CPU clock")
// WITH lenient: endings == ["signal 11 (SIGSEGV)"] and not noted("seccomp")
//
// A filter that code without the plugin installs must be announced.
// RUN: cd 0-all && rm default.profpb && PATHPROF_SECCOMP=1 ./prog unseen | grep done && %expect work=30
//
// One that a launcher installs is found.
// RUN: rm default.profpb && ../plain/prog launch ./prog none | grep done
// RUN: %expect work=30 'noted("hid the CPU clock")'
//
// What it permits is not known, so a signal leaves only a note that says how to get more.
// RUN: rm default.profpb && ../plain/prog manage launcher ./prog term | grep 'signal 15'
// RUN: pathprof-show default.profpb 2>&1 | grep 'PATHPROF_SECCOMP=0 restores'
// RUN: rm default.profpb && PATHPROF_SECCOMP=0 ../plain/prog manage launcher ./prog term
// RUN: %expect before=1 'endings == ["signal 15 (SIGTERM)"] and not noted("seccomp")'
//
// A service manager's is taken to be broad.
// RUN: rm default.profpb && ../plain/prog manage systemd ./prog term | grep 'signal 15'
// RUN: %expect before=1 'endings == ["signal 15 (SIGTERM)"] and not noted("seccomp")'
#define _GNU_SOURCE
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

int install_unseen(const struct sock_fprog* filter);

#ifdef LIBRARY
int install_unseen(const struct sock_fprog* filter) {
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, filter);
}
#else
#define NOINLINE __attribute__((noinline))
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ON_VALUE(value, action) \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), BPF_STMT(BPF_RET | BPF_K, action)
#define ALLOW(name) ON_VALUE(SYS_##name, SECCOMP_RET_ALLOW)
#define FILTER(...)                                                                              \
  &(struct sock_fprog){sizeof((struct sock_filter[]){__VA_ARGS__}) / sizeof(struct sock_filter), \
                       (struct sock_filter[]){__VA_ARGS__}}
#define ONLY(...)                                  \
  FILTER(LOAD(nr), ALLOW(exit_group), __VA_ARGS__, \
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS))
#define INSTALL(filter) prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, filter)

static _Thread_local volatile unsigned sink;

NOINLINE void before(void) { sink++; }

NOINLINE void work(void) {
  for (unsigned i = 0; i < 1000000; i++) sink += i;
}

// This outlasts a few ticks, at each of which the runtime would read the CPU clock.
static void* work_long(void* unused) {
  for (int i = 0; i < 30; i++) work();
  return unused;
}

static int use_libseccomp(void) {
  scmp_filter_ctx context = seccomp_init(SCMP_ACT_KILL_PROCESS);
  seccomp_rule_add(context, SCMP_ACT_ALLOW, SYS_exit_group, 0);
  seccomp_rule_add(context, SCMP_ACT_ALLOW, SYS_write, 1, SCMP_A0(SCMP_CMP_LT, 1000));
  return seccomp_load(context);
}

static void install_lenient(void) {
  INSTALL(FILTER(LOAD(nr), ON_VALUE(SYS_socket, SECCOMP_RET_KILL_PROCESS),
                 BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)));
}

// Runs the command under a filter, as the child of an unconfined process of that name.
static int manage(const char* name, char** command) {
  int status = prctl(PR_SET_NAME, name);
  if (fork() == 0) install_lenient(), _exit(execv(command[0], command));
  wait(&status);
  printf("signal %d\n", WTERMSIG(status));
  return 0;
}

int main(int argc, char** argv) {
  const struct sock_fprog* usual = ONLY(ALLOW(write), ALLOW(mmap), ALLOW(munmap));
  pthread_t thread;
  int status = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  before();
#define ON(name) if (strcmp(argv[1], name) == 0)
  ON("prctl") status = INSTALL(usual);
  ON("system_call") status = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, usual);
  ON("libseccomp") status = use_libseccomp();
  ON("unseen") status = install_unseen(usual);
  ON("no_mmap") status = INSTALL(ONLY(ALLOW(write)));
  ON("crash") status = INSTALL(usual), *(volatile int*)8 = 0;
  ON("only_stdout") status = INSTALL(ONLY(LOAD(args[0]), ON_VALUE(1, SECCOMP_RET_ALLOW)));
  ON("strict") status = prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT);
  ON("refused") INSTALL(NULL), INSTALL((void*)8), INSTALL(FILTER(LOAD(nr))), *(volatile int*)8 = 0;
  ON("lenient") install_lenient(), *(volatile int*)8 = 0;
  ON("manage") return manage(argv[2], argv + 3);
  ON("term") raise(SIGTERM);
  ON("threads") {
    status = INSTALL(ONLY(ALLOW(write), ALLOW(mmap), ALLOW(munmap), ALLOW(mprotect), ALLOW(brk),
                          ALLOW(getrandom), ALLOW(clone), ALLOW(clone3), ALLOW(rt_sigaction),
                          ALLOW(rt_sigprocmask), ALLOW(rseq), ALLOW(set_robust_list),
                          ALLOW(madvise), ALLOW(futex), ALLOW(exit)));
    pthread_create(&thread, NULL, work_long, NULL);
    pthread_join(thread, NULL);
  }
  ON("launch") {
    INSTALL(ONLY(ALLOW(execve), ALLOW(brk), ALLOW(access), ALLOW(openat), ALLOW(fstat),
                 ALLOW(newfstatat), ALLOW(read), ALLOW(pread64), ALLOW(write), ALLOW(close),
                 ALLOW(mmap), ALLOW(munmap), ALLOW(mprotect), ALLOW(arch_prctl),
                 ALLOW(set_tid_address), ALLOW(set_robust_list), ALLOW(rseq), ALLOW(prlimit64),
                 ALLOW(getrandom), ALLOW(prctl)));
    return execv(argv[2], argv + 2);
  }
  work_long(NULL);
  if (status == 0) status = write(1, "done\n", 5) != 5;
  ON("strict") syscall(SYS_exit, status);
  return status;
}
#endif
