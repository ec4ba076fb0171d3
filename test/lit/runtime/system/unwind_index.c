// Mode `light` says so when the linker has left out what it needs for stacks.
//
// RUN: %scratch && PATHPROF_MODE=light %cc -O2 -c %s -o prog.o
// RUN: clang prog.o -o prog && ./prog 2>&1 | count 0
// RUN: clang prog.o -Wl,--no-eh-frame-hdr -o prog && ./prog 2>said && count 1 <said
// RUN: FileCheck %s <said
// CHECK: pathprof: mode light can find no stacks in this program; link it with -Wl,--eh-frame-hdr
int main(void) { return 0; }
