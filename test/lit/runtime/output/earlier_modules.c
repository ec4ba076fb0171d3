// A process and its children describe their code twice in a file, however often they write. Any one
// run can be lost alone, and a file that is rotated, emptied or a child's own opens by itself.
//
// RUN: %scratch && echo 'int idle(int x) { return x + 1; }' > idle.c
// RUN: %cc -O1 -g %s idle.c -o prog
// DEFINE: %{described} = pathprof-show --strict --packets default.profpb | grep -c ' schema' | grep -x
//
// RUN: for way in dump fork exec held; do rm -f default.profpb && ./prog $way && %{described} 2 && \
// RUN:   %expect work=21 idle=0 || exit; done
// RUN: pathprof-show --run=-1 --json | jq -e '.functions[] | select(.name == "work").calls == 1'
// RUN: pathprof-export --format=lcov -o - | grep 'FNDA:0,idle'
//
// A reader that does not know the packet is told that it must.
// RUN: protoc -I %root --decode=pathprof.proto.Profile proto/profile.proto < default.profpb \
// RUN:   | grep -c 'required_packets: 11' | grep -x 19
//
// RUN: pathprof-show --packets --json > packets.json
// RUN: for run in 0 1 2; do cp default.profpb damaged && \
// RUN:   at=$(jq "[.packets[] | select(.name == \"ending\")][$run].offset" packets.json) && \
// RUN:   printf '\377' | dd of=damaged bs=1 seek=$at conv=notrunc && \
// RUN:   %expect --profile=damaged work=20 || exit; done
//
// RUN: rm default.profpb && ./prog rename && %{described} 2
// RUN: %expect work=11 && %expect --profile=old work=10
// RUN: for way in unlink truncate replace; do rm default.profpb && ./prog $way && \
// RUN:   %expect work=11 || exit; done
//
// RUN: PATHPROF_FILE=own/%%p ./prog fork && ls own | count 21
// RUN: for file in own/*; do pathprof-show --strict $file > /dev/null || exit; done
//
// What goes into a pipe cannot be looked at again.
// RUN: PATHPROF_FILE=/dev/stdout ./prog dump | cat > default.profpb && %{described} 21
#include <fcntl.h>
#include <pathprof.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;

__attribute__((noinline)) void work(void) { sink++; }

// The same file, as long as before, with other contents.
static void replace(void) {
  const int file = open("default.profpb", O_WRONLY);
  const off_t size = lseek(file, 0, SEEK_END);
  ftruncate(file, 0), ftruncate(file, size), close(file);
}

int main(int argc, char** argv) {
#define IS(name) (strcmp(argv[1], name) == 0)
  if (IS("held")) setuid(getuid());
  for (int i = 1; i <= 20; i++) {
    if (IS("fork") || IS("held")) {
      if (fork() == 0) return work(), 0;
      wait(NULL);
      continue;
    }
    work();
    IS("exec") ? execl("/nonexistent", "", NULL) : pathprof_dump();
    if (i != 10) continue;
    if (IS("rename")) rename("default.profpb", "old");
    if (IS("unlink")) unlink("default.profpb");
    if (IS("truncate")) truncate("default.profpb", 0);
    if (IS("replace")) replace();
  }
  work();
}
