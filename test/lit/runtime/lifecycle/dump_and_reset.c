// pathprof.h, and compiler-rt's interface, for programs that choose what their profile holds.
//
// RUN: %case all:-O2 edges:-O0 time:-O2
// BUILD: $CC -D__LLVM_INSTR_PROFILE_GENERATE $SRC -o prog
// WITH reset: warm_up=0 work=20
// WITH dump: warm_up=10 work=20
// WITH dump: endings == ["dump"]
// WITH racing: warm_up=10 work=2000000
// WITH llvm_dump: warm_up=0 work=20
// WITH llvm_dump_and_reset: warm_up=10 work=40
//
// Without the plugin, the header needs no library, in the oldest C and in C++.
// RUN: cd plain && ./prog status | grep -x -- -1 && test ! -e default.profpb
// RUN: ../0-all/prog status | grep -x 0
// RUN: PATHPROF_FILE=/dev/full ../0-all/prog status | grep -x -- -1
// RUN: clang -std=c89 -pedantic -Wall -Werror -fsyntax-only -xc -include pathprof.h /dev/null
// RUN: clang -std=c++98 -pedantic -Wall -Werror -fsyntax-only -xc++ -include pathprof.h /dev/null
#include <pathprof.h>
#include <profile/instr_prof_interface.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static _Thread_local volatile int sink;

// So that the plain build links too.
#pragma weak __llvm_profile_dump
#pragma weak __llvm_profile_reset_counters
#define CALL(function) (function != NULL ? (void)function() : (void)0)

NOINLINE void warm_up(void) { sink++; }
NOINLINE void work(void) { sink--; }

static void repeat(int times) {
  while (times-- > 0) work();
}

static void* work_and_dump(void* unused) {
  for (int i = 0; i < 20; i++) repeat(50000), pathprof_dump();
  return unused;
}

int main(int argc, char** argv) {
  pthread_t thread;
  for (int i = 0; i < 10; i++) warm_up();
#define ON(name) if (strcmp(argv[1], name) == 0)
  ON("status") printf("%d\n", pathprof_dump());
  ON("reset") pathprof_reset(), repeat(20);
  ON("dump") pathprof_dump(), repeat(20), pathprof_dump(), repeat(5), raise(SIGKILL);
  ON("racing") {
    pthread_create(&thread, NULL, work_and_dump, NULL);
    work_and_dump(NULL);
    pthread_join(thread, NULL);
  }
  ON("llvm_dump")
  CALL(__llvm_profile_reset_counters), repeat(20), CALL(__llvm_profile_dump), repeat(5);
  ON("llvm_dump_and_reset") {
    repeat(20), CALL(__llvm_profile_dump), repeat(5);
    CALL(__llvm_profile_reset_counters), repeat(20);
  }
}
