// Counts that could not be written are in the next run. Where they cannot be, the profile says so.
//
// RUN: %scratch && %cc -O2 %s -o prog
// DEFINE: %{run} = rm -f default.profpb* && ./prog
// DEFINE: %{lost} = noted("could not write some of its counts")
//
// RUN: %{run} dump 2>said && count 1 < said && %expect work=750 'not %{lost}' 'processes == 1' \
// RUN:   'sum(paths("work")) == 750' 'f("usleep")["total_ns"] >= 20 * ms'
// RUN: %{run} exec && %expect work=750 'not %{lost}'
// RUN: %{run} fork && %expect work=800 'not %{lost}'
// RUN: %{run} reset && %expect work=50 '%{lost}'
// RUN: %{run} child && %expect work=750 '%{lost}'
//
// RUN: %{run} torn && %expect work=750 && pathprof-show 2>&1 | FileCheck %s
// CHECK: left out 300 bytes at offset 0: a run {{that is|whose checksum}}
// CHECK: the run at offset 0 was written again, so its counts are not lost
//
// At the very end, live state is the last place for them.
// RUN: rm default.profpb && PATHPROF_LIVE=1 ./prog ends && rmdir default.profpb
// RUN: %expect work=700 ends=1
// RUN: rm default.profpb* && PATHPROF_LIVE=1 ./prog child && %expect work=755 'not noted("missing")'
#include <pathprof.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
#define STEP(bit) \
  if (bits >> (bit) & 1) sink += (bit);
#define STEP4(bit) STEP(bit) STEP(bit + 1) STEP(bit + 2) STEP(bit + 3)
static volatile unsigned sink;

NOINLINE void work(unsigned bits) { STEP4(0) STEP4(4) STEP4(8) STEP4(12); }
NOINLINE int ends(void) { return sink = 0; }

static void repeat(unsigned times) {
  while (times-- > 0) work(times);
}

int main(int argc, char** argv) {
#define ON(name) if (strcmp(argv[1], name) == 0)
  repeat(700);
  usleep(20000);
  ON("torn") {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){300, limit.rlim_max});
    close(2);
    pathprof_dump();
    setrlimit(RLIMIT_FSIZE, &limit);
    return repeat(50), 0;
  }
  // Not even root can write a folder.
  if (mkdir("default.profpb", 0777) != 0) return 1;
  ON("ends") return ends();
  ON("exec") execl("/nonexistent", "", NULL);
  ON("child") if (fork() == 0) repeat(5), _exit(0);
  wait(NULL);
  if (pathprof_dump() != -1 || pathprof_dump() != -1) return 1;
  rmdir("default.profpb");
  ON("reset") pathprof_reset();
  ON("fork") fork();
  repeat(50);
  wait(NULL);
}
