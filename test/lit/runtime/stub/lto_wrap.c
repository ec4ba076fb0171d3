// Link-time optimisation must see which functions of libc the runtime calls, or it drops a wrapper
// that nothing else uses. A weak declaration of one of them draws no warning.
//
// RUN: %case
// BUILD: clang -flto -O2 -c -DWRAPPER $SRC -o wrapper.o
// BUILD: $CC -Werror -flto -fuse-ld=lld $SRC wrapper.o -Wl,--wrap=pthread_key_create -o prog
// CALLS: main=1
#include <pthread.h>
#include <sys/auxv.h>

#ifdef WRAPPER
int __real_pthread_key_create(pthread_key_t* key, void (*destroy)(void*));

int __wrap_pthread_key_create(pthread_key_t* key, void (*destroy)(void*)) {
  return __real_pthread_key_create(key, destroy);
}
#else
#pragma weak getauxval

int main(void) { return getauxval(AT_PAGESZ) == 0; }
#endif
