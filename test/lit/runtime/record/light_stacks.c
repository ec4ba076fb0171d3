// Mode `light` finds whole stacks by unwinding, and says where a thread waits.
//
// musl has no unwind tables, so no stack can be followed through its code.
// NOT ON musl: callback, handler, hang, idler
// RUN: %case light:-O2 'light:-O0 -g' 'light:-O2 -g -static -fno-asynchronous-unwind-tables'
// LIGHT: not any(';main' in name for name in stacks)
// LIGHT WITH frames: stack('main;frames;jumps;busy', 'self_cpu_ns') > 0.6 * cpu_ns
// LIGHT WITH inlined: stack('main;hosts;inlined_loop', 'self_cpu_ns') > 0.6 * cpu_ns
// LIGHT WITH callback: stack('main;sorts;qsort;compare;busy', 'self_cpu_ns') > 0.6 * cpu_ns
// LIGHT WITH pointer: stack('main;points;busy', 'self_cpu_ns') > 0.6 * cpu_ns
// LIGHT WITH sleep: stack('main;sleeps;usleep', 'self_ns') > 85 * ms
// LIGHT WITH sleep: stack('main;sleeps;usleep', 'self_cpu_ns') < 20 * ms
// LIGHT WITH naps: f('usleep')['self_cpu_ns'] < 0.5 * f('usleep')['self_ns']
// LIGHT WITH naps: f('memset')['self_cpu_ns'] > 0.5 * cpu_ns
// LIGHT WITH recursion: f('main')['cpu_ns'] > 0.8 * cpu_ns and len(stacks) < 20
// LIGHT WITH abyss: f('busy')['self_cpu_ns'] > f('main')['cpu_ns'] and len(stacks) < 20
// LIGHT WITH longjmp: stack('main;catches;throws;busy', 'self_cpu_ns') > 0.6 * cpu_ns
// LIGHT WITH handler: stack('main;raises;raise;handler;busy', 'self_cpu_ns') > 0.6 * cpu_ns
// LIGHT WITH interrupted: stack('main;spins;handler;busy', 'self_cpu_ns') > 0.4 * cpu_ns
// LIGHT WITH hang: stack('main;hangs;pause', 'self_ns') > 85 * ms
// LIGHT WITH threads: stack('worker;busy', 'self_cpu_ns') > 0.6 * cpu_ns
// LIGHT WITH threads: stack('main;joins;pthread_join', 'self_ns') > 0.5 * cpu_ns
// LIGHT WITH idler: f('pause')['self_ns'] > 85 * ms and f('idler')['total_ns'] > 85 * ms
// LIGHT WITH fork: processes == 2 and stack('main;forks;child;busy', 'self_cpu_ns') > 0.6 * cpu_ns
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noinline))
#define SPIN(trips) \
  for (unsigned i = 0; i < (trips); i++) sink = sink * 3 + i

static volatile unsigned sink;
static volatile sig_atomic_t is_done;
static jmp_buf landing;
static char bytes[1 << 20];

// To read the CPU clock would let the kernel switch threads there, in step with the tick.
APART static int goes_on(void) {
  static _Thread_local int rounds;
  return rounds++ < 2000;
}

APART static void busy(void) { SPIN(50000); }
APART static void jumps(void) { busy(); }
APART static void frames(void) {
  while (goes_on()) jumps();
}

static void inlined_loop(void) { SPIN(50000); }
APART static void hosts(void) {
  while (goes_on()) inlined_loop();
}

static int compare(const void* a, const void* b) { return busy(), 0; }
APART static void sorts(void) {
  while (goes_on()) qsort(bytes, 2, 1, compare);
}

APART static void points(void) {
  void (*volatile pointer)(void) = busy;
  while (goes_on()) pointer();
}

APART static void sleeps(void) { usleep(100000); }
APART static void naps(void) {
  for (int nap = 0; nap < 100; nap++) {
    for (int i = 0; i < 60; i++) memset(bytes, i, sizeof bytes - sink % 2), sink = bytes[sink % 9];
    usleep(1000);
  }
}

APART static void descends(int depth) {
  if (depth > 0) descends(depth - 1);
  while (depth == 0 && goes_on()) busy();
  sink++;
}

APART static void throws(void) { busy(), longjmp(landing, 1); }
APART static void catches(void) {
  setjmp(landing);
  if (goes_on()) throws();
}

static void handler(int signal) {
  while (goes_on()) busy();
  is_done = 1;
}

static void alarm_in(int microseconds) {
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = microseconds}, NULL);
}

APART static void raises(void) { signal(SIGUSR1, handler), raise(SIGUSR1); }
APART static void spins(void) {
  signal(SIGALRM, handler), alarm_in(10000);
  while (!is_done) sink++;
}

APART static void hangs(void) { alarm_in(150000), pause(); }

static void* worker(void* unused) {
  while (goes_on()) busy();
  return NULL;
}

APART static void joins(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, worker, NULL);
  pthread_join(thread, NULL);
}

static void* idler(void* unused) { return is_done = 1, pause(), NULL; }
APART static void leaves_idler(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, idler, NULL);
  while (!is_done) usleep(1000);
  usleep(150000);
}

APART static void child(void) {
  while (goes_on()) busy();
}

APART static void forks(void) {
  if (fork() == 0) child(), exit(0);
  wait(NULL);
}

int main(int argc, char** argv) {
#define WITH(name) if (strcmp(argv[1], name) == 0)
  WITH("frames") frames();
  WITH("inlined") hosts();
  WITH("callback") sorts();
  WITH("pointer") points();
  WITH("sleep") sleeps();
  WITH("naps") naps();
  WITH("recursion") descends(300);
  WITH("abyss") descends(10000);
  WITH("longjmp") catches();
  WITH("handler") raises();
  WITH("interrupted") spins();
  WITH("hang") hangs();
  WITH("threads") joins();
  WITH("idler") leaves_idler();
  WITH("fork") forks();
}
