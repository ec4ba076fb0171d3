// A long row of calls is split into blocks that last until the code generator has them.
//
// RUN: %case
// CALLS: note=512
// RUN: %cc -O2 -S -mllvm -stop-after=finalize-isel %s -o - | FileCheck %s
static volatile int sink;

__attribute__((noinline)) void note(int value) { sink = value; }

void (*volatile target)(int) = note;

#define EIGHT(each) each each each each each each each each

// CHECK-LABEL:   name: main
// CHECK-COUNT-4: INLINEASM_BR
int main(void) { EIGHT(EIGHT(EIGHT(target(1);))) }
