// Two plugins are loaded and unloaded in turn, often at the same address, and both are gone before
// the program exits.
//
// RUN: %case
// BUILD: $CC -fPIC -shared -DNAME=red $SRC -o libred.so
// BUILD: $CC -fPIC -shared -DNAME=blue $SRC -o libblue.so
// BUILD: $CC $SRC -o prog -ldl
// CALLS: use=6 red=30 blue=75 on_unload=6

#define NOINLINE __attribute__((noinline))
#ifdef NAME
static volatile int sink;
NOINLINE int NAME(int i) { return sink += i; }
NOINLINE __attribute__((destructor)) static void on_unload(void) { sink = 0; }
#else
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
NOINLINE void use(const char* path, const char* name, int times) {
  void* lib = dlopen(path, RTLD_NOW);
  if (!lib) exit(1);
  int (*entry)(int) = (int (*)(int))dlsym(lib, name), sum = 0;
  for (int i = 0; i < times; i++) sum = entry(i);
  dlclose(lib);
  printf("%s %d %s\n", name, sum, dlopen(path, RTLD_NOW | RTLD_NOLOAD) ? "resident" : "gone");
}
int main(void) {
  for (int round = 0; round < 3; round++) {
    use("./libred.so", "red", 10);
    use("./libblue.so", "blue", 25);
  }
}
#endif
