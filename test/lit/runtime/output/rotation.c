// A time in PATHPROF_FILE rotates the profile, and each file opens alone.
//
// RUN: %scratch && %cc -O2 -g %s -o prog
// RUN: PATHPROF_FILE='%%t{%%s}/%%t{%%F_%%Y%%m%%d-%%H.%%M.%%S%%%%}' TZ=Asia/Tokyo ./prog 0
// RUN: second=$(ls -d [0-9]*) && test $(($(date +%%s) - second)) -lt 600
// RUN: test -s "$second/$(date -u -d @$second +%%F_%%Y%%m%%d-%%H.%%M.%%S%%%%)"
//
// RUN: export PATHPROF_EVERY=100ms PATHPROF_FILE='all/app-%%t{%%s}.profpb'
// RUN: ./prog 2 > calls && test $(ls all | wc -l) -ge 2
// RUN: for file in all/*; do pathprof-show --strict $file > /dev/null || exit; done
// RUN: pathprof-merge -o merged all && %expect --profile=merged work=$(cat calls) 'processes == 1'
//
// Live counts belong to no one period, so that no rotated file takes them in.
// RUN: rm -r all && PATHPROF_LIVE=1 not --crash ./prog 1 killed > calls && ls all/app-live.profpb.live.*
// RUN: pathprof-merge -o merged all && %expect --profile=merged work=$(cat calls)
//
// What was no pattern before is none now.
// RUN: unset PATHPROF_EVERY && PATHPROF_FILE='%%t-%%Y-%%t{' ./prog 0 2>&1 > calls | count 0
// RUN: test -s '%%t-%%Y-%%t{'
// RUN: PATHPROF_EVERY=1h PATHPROF_FILE='%%Y' ./prog 0 2>&1 | grep 'the time is written like'
// RUN: PATHPROF_FILE='%%t{%%j}' ./prog 0 2>&1 | grep 'has %%j in a .*, whose fields are' && test -s %%j
//
// RUN: export PATHPROF_FILE=default.profpb
// RUN: for value in 0 60 1.5s 10ms 5m 24h; do PATHPROF_EVERY=$value ./prog 0 2>&1 > calls | count 0 || exit; done
// RUN: for value in 9ms 25h -1s s . 1d '60 s' 99999999999999999999s; do PATHPROF_EVERY=$value ./prog 0 2>&1 \
// RUN:   | grep -x "pathprof: PATHPROF_EVERY must be a time from 10ms to 24h, .*; ignoring $value" || exit; done
// RUN: for value in 0 1 .5 0.02 2%% 100%%; do PATHPROF_RATE=$value ./prog 0 2>&1 > calls | count 0 || exit; done
// RUN: for value in 2 101%% -1 half 1e-3; do PATHPROF_RATE=$value ./prog 0 2>&1 \
// RUN:   | grep -x "pathprof: PATHPROF_RATE must be a share from 0 to 1, .*; ignoring $value" || exit; done
// RUN: PATHPROF_EVERY=1s PATHPROF_FILE=/dev/stdout ./prog 0 2> said | cat > piped
// RUN: grep 'PATHPROF_EVERY is ignored: /dev/stdout is a pipe' said
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile int calls;

__attribute__((noinline)) void work(void) { calls++; }

int main(int argc, char** argv) {
  for (int left = atoi(argv[1]) * 100; left > 0; left--) work(), usleep(10000);
  printf("%d\n", calls), fflush(stdout);
  if (argc > 2) raise(SIGKILL);
}
