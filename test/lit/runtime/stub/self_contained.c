// A C program gains no library and no executable stack, and needs nothing of pathprof's to run.
//
// RUN: %scratch && mkdir installed && cp %build/lib/libpathprof*.so installed
// DEFINE: %{cc} = clang -O2 -fpass-plugin=installed/libpathprof.so
// RUN: %{cc} -DLIBRARY -fPIC -shared %s -o library.so && %{cc} %s ./library.so -o prog
// RUN: clang %s ./library.so -o plain_main
// RUN: llvm-readelf --needed-libs prog library.so installed/libpathprof-rt.so | grep '^ ' | sort -u | \
// RUN:   FileCheck %s --match-full-lines --implicit-check-not={{.}}
// RUN: llvm-nm -u prog library.so | not grep -E ' _Z| U .*alloc| free|mutex'
// RUN: llvm-readelf -l prog library.so installed/libpathprof-rt.so | grep -c 'GNU_STACK.* RW ' | grep -x 3
//
// RUN: rm -r installed && ./prog && %expect main=1 work=1
//
// With a plain main the runtime must come from somewhere, and a line says how.
// RUN: rm default.profpb && ./plain_main 2>said && test ! -e default.profpb
// RUN: count 1 <said && grep 'not profiling .*self_contained.c: main is not instrumented' said
// RUN: LD_LIBRARY_PATH=%build/lib ./plain_main && %expect work=1
// RUN: clang %s ./library.so -u __pathprof_runtime %build/lib/libpathprof-rt.a -o by_hand
// RUN: rm default.profpb && ./by_hand && %expect work=1
//
// CHECK: ./library.so
// CHECK: libc.so.6
int work(void);

#ifdef LIBRARY
int work(void) { return 0; }
#else
int main(void) { return work(); }
#endif
