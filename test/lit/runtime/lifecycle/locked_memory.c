// A program locks its memory, under the usual limit of 8 MiB. The runtime's mappings must not use
// that up, whether or not it sees the call.
//
// RUN: %case all:-O2 edges:-O0 light:-O2
// BUILD: $PLAIN_CC -c -DLIBRARY $SRC -o lock.o && $CC $SRC lock.o -o prog
// WITH seen: work=24
// WITH unseen: work=24
// WITH late: work=24
// WITH too_late: work=24
#include <linux/capability.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

int lock_unseen(void);

#ifdef LIBRARY
int lock_unseen(void) { return mlockall(MCL_FUTURE); }
#else
enum { kThreads = 24 };
static pthread_barrier_t all_started;

static pthread_barrier_t may_end;

__attribute__((noinline)) void* work(void* unused) {
  pthread_barrier_wait(&all_started);
  pthread_barrier_wait(&may_end);
  return unused;
}

// Locked pages cannot be dropped.
static int is_locked(void* page) { return madvise(page, 4096, MADV_DONTNEED) != 0; }

static void* map_page(void) {
  return mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

int main(int argc, char** argv) {
  // Root is not held to the limit.
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
  syscall(SYS_capset, &header, (struct __user_cap_data_struct[2]){});
  setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){8 << 20, 8 << 20});
  void* early_page = map_page();
#define ON(name) if (strcmp(argv[1], name) == 0)
  ON("seen") printf("%d\n", mlockall(MCL_CURRENT | MCL_FUTURE));
  ON("unseen") printf("%d\n", lock_unseen());

  pthread_t threads[kThreads];
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, strcmp(argv[1], "too_late") == 0 ? 1 << 20 : 160 << 10);
  pthread_barrier_init(&all_started, NULL, kThreads + 1);
  pthread_barrier_init(&may_end, NULL, kThreads + 1);
  for (int i = 0; i < kThreads; i++) {
    if (pthread_create(&threads[i], &attributes, work, NULL) != 0) return 1;
  }
  pthread_barrier_wait(&all_started);
  if (strstr(argv[1], "late") != NULL) printf("%d\n", mlockall(MCL_CURRENT | MCL_FUTURE));
  printf("%d %d\n", is_locked(early_page), is_locked(map_page()));
  pthread_barrier_wait(&may_end);
  for (int i = 0; i < kThreads; i++) pthread_join(threads[i], NULL);
}
#endif
