// The lines of docs/production.md send rotated files to a store, and make PGO data of them.
//
// RUN: %scratch && %cc -O2 -g %s -o prog
// RUN: export PATHPROF_TRACE=1 PATHPROF_EVERY=100ms && PATHPROF_FILE='%%h-%%t{%%s}.profpb' ./prog
// RUN: files=$(ls *.profpb | wc -l) && test $files -ge 2 && touch -d '5 minutes ago' *.profpb
// RUN: cp $(ls *.profpb | tail -1) open.profpb
//
// RUN: for title in 'Send to Pyroscope' 'Merge a day'; do \
// RUN:   sed -n "/^# $title/,/^\`/p" %root/docs/production.md | sed '$d'; done \
// RUN:   | sed 's/$(date -u +%%F)/day/' > lines.sh
// RUN: %python %S/Inputs/mock_pyroscope.py sh -e lines.sh > labels
// RUN: test $(grep -c "'__name__': 'process_cpu'" labels) = $files && ls *.profpb | grep -v day | grep -x open.profpb
//
// RUN: env HOME=%t go tool pprof -top -sample_index=calls pushed-*.pb.gz | grep -E '^ *150 .* work$'
// RUN: env HOME=%t go tool pprof -raw pushed-1.pb.gz | FileCheck %s
// CHECK: PeriodType: cpu nanoseconds
// CHECK: calls/count cpu/nanoseconds[dflt] wall/nanoseconds
// CHECK: build:[{{[0-9a-f]{16}]}} host:[{{.+}}] thread:[prog]
//
// The later file begins after the process did, and where the one before it ended.
// RUN: for file in $(ls sent/day/* | head -2); do pathprof-export --format=pprof $file | gunzip \
// RUN:   | protoc -I %root --decode=pathprof.pprof.Profile tools/export/pprof.proto \
// RUN:   | sed -n 's/^\(time\|duration\)_nanos: //p'; done > times
// RUN: jq -se '.[2] > .[0] and (.[0] + .[1] - .[2] | fabs) < .[1] / 2 + 5e7' times
//
// RUN: llvm-profdata show --all-functions --counts app.profdata | grep -A3 ' work:' | grep -F '[150]'
// RUN: pathprof-show --packets day.profpb | not grep ' trace'
// RUN: pathprof-merge -o kept sent && pathprof-show --packets kept | grep ' trace'
#include <unistd.h>

static volatile int sink;

__attribute__((noinline)) void work(void) { sink++; }

int main(void) {
  for (int i = 0; i < 150; i++) work(), usleep(10000);
}
