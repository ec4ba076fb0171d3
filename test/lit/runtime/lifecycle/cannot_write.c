// A profile that cannot be written costs one line on stderr, and no earlier or later run.
//
// RUN: %scratch && %cc -O2 %s -o prog
// DEFINE: %{says} = 2>said; test $? = 3 && count 1 <said && grep <said
//
// RUN: PATHPROF_FILE=/dev/full ./prog %{says} -x 'pathprof: cannot write /dev/full: No space left on device'
// RUN: PATHPROF_FILE=prog/out ./prog %{says} 'cannot write .*/prog/out: Not a directory'
// RUN: PATHPROF_FILE=. ./prog %{says} 'Is a directory'
// RUN: PATHPROF_FILE=$(printf 'a/%%.0s' {1..3000})b ./prog %{says} 'File name too long'
// RUN: test ! -e a
//
// The size limit tears the second run, and its signal does not reach the program.
// RUN: ./prog || true
// RUN: prlimit --fsize=$(($(stat -c %%s default.profpb) + 300)) ./prog %{says} 'File too large'
// RUN: %expect work=500
// RUN: ./prog || true
// RUN: %expect work=1000
//
// Nor does the signal of a stderr that nobody reads.
// RUN: PATHPROF_FILE=/dev/full ./prog deaf; test $? = 3
//
// Without room for live state, the profile is still written at the end.
// RUN: rm default.profpb
// RUN: PATHPROF_LIVE=1 prlimit --fsize=30000 ./prog %{says} 'cannot keep live counts'
// RUN: %expect work=500
#include <unistd.h>

static volatile int sink;

__attribute__((noinline)) void work(void) { sink++; }

int main(int argc, char** argv) {
  int ends[2];
  if (argc > 1) pipe(ends), close(ends[0]), dup2(ends[1], 2);
  for (int i = 0; i < 500; i++) work();
  return 3;
}
