// With no address space left, the program goes on. One line says that counts are missing.
//
// RUN: %scratch && clang -O1 %s -o plain && ./plain >expected
// RUN: for mode in all paths; do PATHPROF_MODE=$mode %cc -O1 %s -o prog && rm -f default.profpb && \
// RUN:   ./prog 2>said | diff expected - && count 1 <said && grep 'ran out of memory' said && \
// RUN:   %expect before=1 'noted("ran out of memory")' || exit; done
//
// If there is none at the end either, there is no profile, and the line says that.
// RUN: ./prog for_good 2>said | diff expected - && grep 'pathprof: cannot write' said
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>
#define NOINLINE __attribute__((noinline))
#define STEP(bit) \
  if (bits >> (bit) & 1) sink += (bit);
#define STEP4(bit) STEP(bit) STEP(bit + 1) STEP(bit + 2) STEP(bit + 3)
static volatile unsigned sink;
static _Alignas(64) char stack[1 << 17];

NOINLINE void before(void) { sink++; }

NOINLINE void many_paths(unsigned bits) { STEP4(0) STEP4(4) STEP4(8) STEP4(12) STEP4(16); }

NOINLINE void* work(void* unused) {
  errno = 0;
  for (unsigned bits = 0; bits < 20000; bits++) many_paths(bits);
  sink += errno;
  return unused;
}

int main(int argc, char** argv) {
  pthread_t thread;
  pthread_attr_t attributes;
  struct rlimit limit;
  before();
  puts("started");
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack, sizeof stack);
  getrlimit(RLIMIT_AS, &limit);
  setrlimit(RLIMIT_AS, &(struct rlimit){0, limit.rlim_max});
  work(NULL);
  if (pthread_create(&thread, &attributes, work, NULL) == 0) pthread_join(thread, NULL);
  if (argc == 1) setrlimit(RLIMIT_AS, &limit);
  printf("%u\n", sink);
}
