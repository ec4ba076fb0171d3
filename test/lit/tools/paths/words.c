// What the text views say, with the source and without it.
//
// RUN: %scratch && sed 's/$/\r/' %s | iconv -f UTF-8 -t LATIN1 > app.c
// RUN: %cc -O2 -g app.c -o app && ./app
// RUN: pathprof-show --paths --function='^(call|mixed)$' > paths
// RUN: FileCheck %s --check-prefix=CALL --implicit-check-not=block < paths
// RUN: FileCheck %s --check-prefix=MIXED < paths
// RUN: pathprof-show --loops --function='^call$' | FileCheck %s --check-prefix=LOOPS
// RUN: pathprof-show --branches | FileCheck %s --check-prefix=BRANCHES --implicit-check-not=block
// RUN: pathprof-show --annotate | grep -v // | FileCheck %s --check-prefix=ANNOTATE
// RUN: rm app.c && pathprof-show --paths --function='^call$' | FileCheck %s --check-prefix=ABSENT
// RUN: rm default.profpb && %cc -O2 %s -o app && ./app
// RUN: pathprof-show --paths --loops --branches --function='^call$' \
// RUN:   | FileCheck %s --check-prefix=NO-LINES --implicit-check-not=block
#define APART __attribute__((noinline))

volatile int last;
APART int note(int value) { return last = value; }

// CALL:      call app.c:[[#CALL:]] 4 paths ran
// CALL-NEXT: the usual way through 80.0% of calls, exactly
// CALL-NEXT: line [[#CALL+1]] !(kind == 0): yes
// CALL-NEXT: line [[#CALL+3]] for (int i = 0; i < count; i++): 2 trips on average
// CALL-NEXT: return
// CALL-NEXT: another way 20.0% of calls, exactly
// CALL-DAG:  path 3 80 times
// CALL-DAG:  from the entry into the loop at line [[#CALL+3]]: lines [[#CALL+1]]-[[#CALL+3]]
// CALL-DAG:  line [[#CALL+1]] !(kind == 0): yes, 80.0%

// LOOPS:      for (int i = 0; i < count; i++) app.c:[[#@LINE+14]] in call
// LOOPS-NEXT: entered 100 times, 200 trips, 2 trips on average
// LOOPS-NEXT: round 100% i < count: yes
// LOOPS-NEXT: out 100% i < count: no

// ANNOTATE:      if (!(kind
// ANNOTATE-NEXT: ^ !(kind == 0): yes, 80.0%; no, 20.0%

// ABSENT: line [[#@LINE+4]]:17 yes, 80.0%

// NO-LINES: decision 1 of call: yes, 80.0%
APART void call(int kind, int count) {
  /* é é */ if (!(kind /* none */ == 0))
    note(1);
  for (int i = 0; i < count; i++) note(i);
}

// MIXED:      mixed app.c
// MIXED-NEXT: the usual way through ~25.0% of calls, inferred
// MIXED:      2 trips on average over all calls (the join with what follows is inferred)
APART void mixed(int odd, int count) {
  if (odd) note(1);
  for (int k = 0; k < count; k++) note(k);
  if (note(odd)) note(2);
}

// BRANCHES:      100 app.c:[[#@LINE+6]] a > 10 && b > 10: no, 61.0% in together
// BRANCHES:      Branches that go together
// BRANCHES-NEXT: together app.c
// BRANCHES-NEXT: When `a > 10 && b > 10` (line [[#@LINE+3]]) holds, `note(a) > 10` (line [[#@LINE+4]])
// BRANCHES-SAME: holds 39 of 39 times (100%); otherwise 0 of 61 times (0%).
APART void together(int a, int b) {
  if (a > 10 && b > 10) note(0);
  if (note(a) > 10) note(1);
}

int main(void) {
  volatile int two = 2;
  for (int round = 0; round < 100; round++) {
    call(round % 5, two);
    mixed(round % 2, two);
    together(round - 50, round);
  }
}
