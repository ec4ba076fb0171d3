// A server that gives up root, or its view of the file system, still writes its profile.
//
// REQUIRES: root
// RUN: %case all:-O2
// CALLS: before=1
// WITH setuid: after=1
// WITH chroot: after=1
// WITH setuid_then_fork: after=2
// WITH close_all_then_setuid: after=1
// WITH setuid_with_few_descriptors: after=1
//
// Its live state goes on growing, and does not make a process that has ended look killed.
// RUN: cd 0-all && rm default.profpb && PATHPROF_LIVE=1 ./prog setuid 2>&1 | count 0
// RUN: %expect before=1 after=1 'endings == ["exit 0"]'
// RUN: rm default.profpb* && (PATHPROF_LIVE=1 ./prog setuid killed || true)
// RUN: %expect before=1 after=1 'endings == ["killed"]'
//
// One that then closes the file that was held open for it is told why it has no profile.
// RUN: ./prog setuid_then_close_all 2>&1 | grep 'cannot write .*: Permission denied' | count 1
//
// A held file that has been deleted is made anew.
// RUN: rm default.profpb* && ./prog seteuid_and_delete && %expect before=1 after=1
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink;
enum { kNobody = 65534 };

NOINLINE void before(void) { sink++; }
NOINLINE void* after(void* unused) { return sink--, unused; }

int main(int argc, char** argv) {
  before();
#define ON(name) if (strstr(argv[1], name) != NULL)
  ON("close_all_then") closefrom(3);
  ON("few_descriptors") setrlimit(RLIMIT_NOFILE, &(struct rlimit){16, 16});
  ON("setuid") if (setgid(kNobody) != 0 || setuid(kNobody) != 0) return 1;
  ON("chroot") if (mkdir("jail", 0777), chroot("jail") != 0 || chdir("/") != 0) return 1;
  ON("delete") seteuid(kNobody), seteuid(0), unlink("default.profpb");
  ON("fork") fork();
  ON("then_close_all") closefrom(3);
  pthread_t thread;
  pthread_create(&thread, NULL, after, NULL);
  pthread_join(thread, NULL);
  if (argc > 2) raise(SIGKILL);
}
