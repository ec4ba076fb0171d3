// A library that defines main has a runtime of its own, as a test framework's or a game's does. It
// may be linked, or loaded and unloaded by a launcher.
//
// RUN: %scratch && %cc -O2 -DLIBRARY -fPIC -shared %s -o library.so
// RUN: %cc -O2 -DTESTS %s ./library.so -o tests && ./tests && %expect main=1 test=1 'processes == 1' '"main;test" in stacks'
// RUN: rm default.profpb && clang %s -o launcher && ./launcher && %expect main=3
// RUN: rm default.profpb && %cc %s -o launcher && ./launcher && %expect main=4 'processes == 1'
//
// Where the shared runtime is not to be had, its own serves.
// RUN: mkdir moved && cp %build/lib/libpathprof*.so moved && clang %s -o launcher
// RUN: clang -fpass-plugin=moved/libpathprof.so -DLIBRARY -fPIC -shared %s -o library.so && rm -r moved
// RUN: rm default.profpb && ./launcher && %expect main=3
#include <dlfcn.h>
#include <signal.h>
#include <stddef.h>

#if defined LIBRARY
__attribute__((weak)) void test(void);

int main(void) {
  if (test != NULL) test();
}
#elif defined TESTS
void test(void) {}
#else
int main(void) {
  for (int i = 0; i < 3; i++) {
    void* library = dlopen("./library.so", RTLD_NOW);
    ((int (*)(void))dlsym(library, "main"))();
    dlclose(library);
  }
}
#endif
