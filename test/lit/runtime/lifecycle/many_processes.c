// Eight fresh copies of one program, started in one folder, all exit at the same moment.
//
// RUN: %case
// CALLS: shard=8 item=3600 collect=8

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
extern char** environ;
static volatile int sink;

NOINLINE void item(void) { sink++; }
NOINLINE void shard(int n) {
  for (int i = 0; i < 100 * n; i++) item();
}
NOINLINE int collect(void) {
  int status = -1;
  wait(&status);
  return status == 0;
}
int main(int argc, char** argv) {
  int gate[2], good = 0;
  if (argc > 1) {
    char c;
    shard(argv[1][0] - '0');
    return read(0, &c, 1);  // Returns 0 in every copy once the gate closes.
  }
  posix_spawn_file_actions_t plan;
  if (pipe(gate) || posix_spawn_file_actions_init(&plan)) return 1;
  posix_spawn_file_actions_adddup2(&plan, gate[0], 0);
  posix_spawn_file_actions_addclose(&plan, gate[1]);
  for (int n = 1; n <= 8; n++) {
    char digit[] = {'0' + n, 0}, *args[] = {argv[0], digit, 0};
    pid_t p;
    if (posix_spawn(&p, argv[0], &plan, 0, args, environ)) return 1;
  }
  usleep(50000);
  close(gate[1]);
  for (int n = 0; n < 8; n++) good += collect();
  printf("%d shards done\n", good);
}
