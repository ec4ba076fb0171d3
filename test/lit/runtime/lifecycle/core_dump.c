// At the signal that kills it, which is where a core is dumped, the program is at its own faulting
// instruction, with the fault's own address.
//
// RUN: %scratch && %cc -O2 -g %s -o prog
// RUN: gdb -nx -batch -ex run -ex continue -ex backtrace -ex 'print $_siginfo._sifields._sigfault.si_addr' -ex continue ./prog | FileCheck %s
// RUN: %expect crash=1
//
// CHECK-COUNT-2: Program received signal SIGSEGV
// CHECK: #0 {{.*}}crash
// CHECK-NEXT: #1 {{.*}}main
// CHECK-NEXT: (void *) 0x1230
// CHECK: Program terminated with signal SIGSEGV
static int* volatile nowhere = (int*)0x1230;

__attribute__((noinline)) int crash(void) { return *nowhere; }

int main(void) { return crash() + 1; }
