// With PATHPROF_LIVE, a server's threads and children can be read as they run, and lose nothing to
// SIGKILL.
//
// RUN: %case all:-O2 paths:-O0 edges:-O2
// ENV: PATHPROF_LIVE=1
// WITH threads: request=5000
// WITH threads: endings == ["killed"]
// WITH child: request=7000
// WITH child: sorted(endings) == ["exit 0", "killed"]
// WITH failed_exec: request=6000
// WITH failed_exec: endings == ["killed"]
// WITH exec: request=5000
// WITH exec: endings == ["exec"]
//
// RUN: cd 0-all && rm default.profpb*
// RUN: PATHPROF_LIVE=1 ./prog run '%expect request=5000 "endings == [\"still running\"]"'
// RUN: ls default.profpb* | count 1
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
static _Thread_local volatile int sink;
static pthread_barrier_t served;

__attribute__((noinline)) void request(void) { sink++; }

static void serve(void) {
  for (int i = 0; i < 1000; i++) request();
}

static void* worker(void* unused) {
  serve();
  pthread_barrier_wait(&served);
  for (;;) pause();
}

int main(int argc, char** argv) {
  pthread_t thread;
  pthread_barrier_init(&served, NULL, 5);
  for (int i = 0; i < 4; i++) pthread_create(&thread, NULL, worker, NULL);
  serve();
  pthread_barrier_wait(&served);
#define ON(name) if (strcmp(argv[1], name) == 0)
  ON("run") return system(argv[2]) != 0;
  ON("child") if (fork() != 0) return serve(), wait(NULL), 0;
  ON("child") serve();
  ON("failed_exec") execl("./missing", "missing", NULL), serve();
  ON("exec") execlp("true", "true", NULL);
  raise(SIGKILL);
}
