// Stacks, names and threads in a library that is opened late, while another thread keeps opening and
// closing others. Before glibc 2.34, only that library brings libpthread. The executable is also run
// by naming its loader.
//
// RUN: %case all:-O2 light:-O2 'light:-O1 -no-pie -fuse-ld=lld'
// RUN: cd 0-all && rm default.profpb && \
// RUN:   cp $QEMU_LD_PREFIX$(readelf -l prog | sed -n 's/.*interpreter: \(.*\)]/\1/p') . && ./ld-* ./prog
// RUN: %expect 'processes == 1' busy=100 unload=1
// BUILD: echo 'int other;' | $PLAIN_CC -xc -fPIC -shared - -o early.so && cp early.so late.so
// BUILD: $PLAIN_CC -O2 -DPLAIN -fPIC -shared -funwind-tables $SRC -o libplain.so
// BUILD: $CC -DLIBRARY -fPIC -shared $SRC ./libplain.so -o library.so && $CC $SRC -o prog
// CALLS: busy=100 unload=1 churn=1
// EXPECT: stack('main;run;relay;busy') == 100 and f('relay')['library'] == 'libplain.so'
// EXPECT: max(t['wall_ns'] for t in threads if not t['main']) < elapsed_ns - 99 * ms
// LIGHT: stack('main;run;relay;busy', 'self_cpu_ns') > 0.6 * f('busy')['self_cpu_ns'] > 0
// LIGHT: not any(';main' in name for name in stacks)
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

int relay(void (*work)(void));

#if defined PLAIN
int relay(void (*work)(void)) { return work(), 1; }
#elif defined LIBRARY
static volatile unsigned sink;
static atomic_int is_done;

static void busy(void) {
  for (unsigned i = 0; i < 1000000; i++) sink = sink * 3 + i;
}

// One of the two comes before this library in the loader's list, until it is first closed.
static void* churn(void* early) {
  for (; !is_done; usleep(100)) dlclose(dlopen("./late.so", RTLD_NOW));
  return dlclose(early), NULL;
}

// musl runs it after the executable's destructors, and after any flush that they do.
__attribute__((destructor)) static void unload(void) { sink++; }

int run(void* early) {
  pthread_t thread;
  int sum = pthread_create(&thread, NULL, churn, early);
  for (int i = 0; i < 100; i++) sum += relay(busy);
  is_done = 1;
  return sum + pthread_join(thread, NULL);
}
#else
__attribute__((destructor)) static void flush(void) { fflush(NULL); }

int main(void) {
  void* early = dlopen("./early.so", RTLD_NOW);
  int (*run)(void*) = (int (*)(void*))dlsym(dlopen("./library.so", RTLD_NOW), "run");
  printf("%d\n", run(early));
  return usleep(100000);
}
#endif
