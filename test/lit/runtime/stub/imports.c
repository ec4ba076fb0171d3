// The runtime and the stub call nothing that a program can replace. Here is all that they import:
// data, addresses that are only compared, the reserved names that a static program needs, and the
// program's malloc for when it asks for such memory. Each is weak, so no link can fail for it.
//
// UNSUPPORTED: musl
//
// REQUIRES: x86_64
// RUN: %scratch && echo 'int main(void) {}' | %cc -xc -c - -o empty.o
// RUN: llvm-nm -u empty.o | grep -v pathprof | LC_ALL=C sort >imports
// RUN: FileCheck %s --match-full-lines --implicit-check-not={{.}} <imports
//
// CHECK: w _DYNAMIC
// CHECK: w _Exit
// CHECK: w ___pthread_key_create
// CHECK: w __clone
// CHECK: w __cxa_at_quick_exit
// CHECK: w __cxa_atexit
// CHECK: w __do_cleanup_pop
// CHECK: w __do_cleanup_push
// CHECK: w __ehdr_start
// CHECK: w __environ
// CHECK: w __init_libc
// CHECK: w __pthread_key_create
// CHECK: w __pthread_setspecific
// CHECK: w __register_atfork
// CHECK: w _dl_auxv
// CHECK: w _dl_debug_addr
// CHECK: w _exit
// CHECK: w _r_debug
// CHECK: w at_quick_exit
// CHECK: w malloc
// CHECK: w pthread_atfork
//
// A dynamic program reaches not even those. Each mock traps, be it a wrapper or preloaded.
// RUN: awk '{ print $2 }' imports | grep -vxE '_DYNAMIC|__ehdr_start|__environ|_r_debug' \
// RUN:   | grep -vxE '_dl_.*|__init_libc|__do_cleanup_.*|malloc' >functions
// RUN: printf '%%s\n' getauxval pthread_key_create pthread_setspecific dlopen dlsym >>functions
// RUN: sed 's/.*/void __wrap_&(void) { __builtin_trap(); }/' functions | clang -xc -c - -o mocks.o
// RUN: sed 's/.*/void &(void) { __builtin_trap(); }/' functions | clang -w -xc -shared - -o mocks.so
// RUN: sed 's/^/-Wl,--wrap=/' functions >wraps
// RUN: for linker in bfd gold lld mold; do for pie in -pie -no-pie; do rm -f default.profpb && \
// RUN:   %cc -O2 -fuse-ld=$linker $pie %s mocks.o @wraps -o prog && \
// RUN:   LD_PRELOAD=./mocks.so ./prog && %expect work=2 'processes == 2' || exit; done; done
//
// The same with the shared runtime.
// RUN: %cc -O2 -Dmain=run -fPIC -shared %s mocks.o @wraps -o library.so
// RUN: echo 'int run(void); int main(void) { return run(); }' | clang -xc - -xnone ./library.so -o prog
// RUN: rm default.profpb && LD_PRELOAD=./mocks.so ./prog && %expect work=2
//
// A static program reaches none of the ordinary names.
// RUN: grep -v wrap=_ wraps >ordinary && %cc -O2 -static %s mocks.o @ordinary -o prog
// RUN: rm default.profpb && ./prog && %expect work=2 'processes == 2'
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;

__attribute__((noinline)) void* work(void* unused) { return sink++, unused; }

int main(void) {
  pthread_t thread;
  if (fork() != 0) wait(NULL);
  pthread_create(&thread, NULL, work, NULL);
  return pthread_join(thread, NULL);
}
