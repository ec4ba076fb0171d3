// On a C library that the runtime does not know, the program links and runs, and one line says why it
// has no profile. This file is such a library too, with no more than a start.
//
// REQUIRES: host-libc
// RUN: %scratch && %cc -O2 -c %s -o main.o && clang -DLIBC -fPIC -shared %s -o libtiny.so -nostdlib
// RUN: clang -O2 -DSTART -nostdlib %s main.o ./libtiny.so -o prog
// RUN: ./prog 2>said && count 1 <said && FileCheck %s <said && test ! -e default.profpb
// CHECK: pathprof: not profiling this program: its C library is neither musl nor glibc 2.17 or later
#if defined LIBC
static char* nothing[1];
char** __environ = nothing;

void leave(long status) {
#ifdef __x86_64__
  asm volatile("syscall" : : "a"(231), "D"(status));
#else
  asm volatile("mov x0, %0; mov x8, 94; svc 0" : : "r"(status) : "x0", "x8");
#endif
}
#elif defined START
int main(void);
void leave(long status);

#ifdef __x86_64__
__attribute__((force_align_arg_pointer))
#endif
void _start(void) {
  leave(main());
}
#else
int main(void) { return 0; }
#endif
