// Code runs before and after main in constructors, an atexit handler and destructors of both the
// program and a linked library.
//
// RUN: %case
// BUILD: $CC -fPIC -shared -DLIBRARY $SRC -o libedge.so
// BUILD: $CC $SRC -o prog -L. -ledge '-Wl,-rpath,$ORIGIN'
// CALLS: note=8 lib_start=1 early=1 on_exit_call=1 ordinary_end=1 late=1 lib_end=1 called_back=1

#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
void note(const char* what);
extern void (*last_words)(void);
#ifdef LIBRARY
void (*last_words)(void);
NOINLINE void note(const char* what) { puts(what); }
NOINLINE __attribute__((constructor)) static void lib_start(void) { note("library start"); }
// Runs after all of the program's own destructors and calls back into it.
NOINLINE __attribute__((destructor)) static void lib_end(void) {
  note("library end");
  last_words();
}
#else
NOINLINE void called_back(void) { note("called back"); }
NOINLINE void on_exit_call(void) { note("atexit"); }
NOINLINE __attribute__((constructor(101))) void early(void) {
  note("early");
  atexit(on_exit_call);
}
NOINLINE __attribute__((destructor)) void ordinary_end(void) { note("destructor"); }
NOINLINE __attribute__((destructor(101))) void late(void) { note("late"); }
int main(void) {
  last_words = called_back;
  note("main");
}
#endif
