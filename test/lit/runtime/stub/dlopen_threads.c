// Four threads load, call and unload a library a thousand times, which takes no more memory than
// once. The library's constructor starts a thread of its own.
//
// RUN: %case all:-O2 edges:-O2
// BUILD: $CC -fPIC -shared -DLIBRARY $SRC -o library.so
// BUILD: $CC $SRC -o prog && $PLAIN_CC $SRC -o plain_host
// CALLS: entry=1000
// RUN: cd 0-all && rm default.profpb && ./plain_host | grep bounded && %expect entry=1000
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>

#ifdef LIBRARY
static void* helper(void* unused) { return unused; }

__attribute__((constructor)) static void start(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, helper, NULL);
  pthread_join(thread, NULL);
}

void entry(void) {}
#else
static void* reload(void* unused) {
  for (int i = 0; i < 250; i++) {
    void* library = dlopen("./library.so", RTLD_NOW);
    ((void (*)(void))dlsym(library, "entry"))();
    dlclose(library);
  }
  return unused;
}

int main(void) {
  pthread_t threads[4];
  struct rusage before, after;
  getrusage(RUSAGE_SELF, &before);
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, reload, NULL);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
  getrusage(RUSAGE_SELF, &after);
  puts(after.ru_maxrss - before.ru_maxrss < 20000 ? "bounded" : "growing");
}
#endif
