// A setuid program takes no setting from whoever starts it, and follows no link of theirs.
//
// REQUIRES: root
// RUN: %scratch && %cc -O2 %s -o prog && chmod 777 . && chown 65534 prog && chmod u+s prog
// RUN: (umask 0; PATHPROF_FILE=chosen.profpb PATHPROF_LIVE=1 ./prog)
// RUN: ls | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// RUN: %expect main=1
// RUN: stat -c %%a default.profpb | grep -x 644
//
// RUN: rm default.profpb && touch victim && chmod 666 victim && ln -s victim default.profpb
// RUN: ./prog 2>&1 | grep 'pathprof: cannot write' && test ! -s victim
//
// CHECK: default.profpb
// CHECK: prog
#include <unistd.h>

int main(void) { return getuid() == geteuid(); }
