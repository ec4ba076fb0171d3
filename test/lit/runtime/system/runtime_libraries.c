// The runtime's two libraries serve on every C library.
//
// RUN: %scratch && %cc -O2 -fPIC -DLIBRARY -c %s -o work.o && clang -shared work.o -o work.so
// DEFINE: %{counted} = 2>&1 | count 0 && %expect work=3 'processes == 2' && rm default.profpb
// RUN: for how in -pie -static; do \
// RUN:   clang $how %s work.o -u __pathprof_runtime %build/lib/libpathprof-rt.a -o prog && \
// RUN:   ./prog %{counted} || exit; done
// RUN: clang %s ./work.so -o prog && LD_PRELOAD=%build/lib/libpathprof-rt.so ./prog %{counted}
//
// glibc can open the shared one late, even in a program without libdl. On musl one line says what to do.
// RUN: %if !musl %{ ./prog %{counted} %}
// RUN: %if musl %{ ./prog 2>said && count 1 <said && FileCheck %s <said %}
// CHECK: pathprof: not profiling {{.*}}runtime_libraries.c: main is not instrumented, and musl {{.*}} LD_PRELOAD
#include <stddef.h>
#include <sys/wait.h>
#include <unistd.h>

void work(void);

#ifdef LIBRARY
static volatile int sink;

void work(void) { sink++; }
#else
int main(void) {
  work();
  if (fork() != 0) wait(NULL);
  work();
}
#endif
