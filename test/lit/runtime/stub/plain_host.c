// A host built without the plugin loads a profiled library that has a large thread-local.
//
// RUN: %case
// RUN: %case 'all:-O2 -fuse-ld=gold' 'all:-O2 -fuse-ld=lld' 'all:-O2 -fuse-ld=mold'
// BUILD: $CC -fPIC -shared -DLIBRARY $SRC -o libextension.so
// BUILD: $PLAIN_CC $SRC -o prog
// CALLS: extension=25
#ifdef LIBRARY
static _Thread_local volatile char scratch[65536];

int extension(int i) { return scratch[i] += i; }
#else
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
  void* library = dlopen("./libextension.so", RTLD_NOW);
  if (!library) return puts(dlerror()), 1;
  int (*extension)(int) = (int (*)(int))dlsym(library, "extension"), sum = 0;
  for (int i = 0; i < 25; i++) sum += extension(i);
  printf("%d\n", sum);
}
#endif
