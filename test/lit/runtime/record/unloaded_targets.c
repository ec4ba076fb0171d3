// Libraries without timers are loaded in turn at one address, and called from one site. Each call
// goes under the name that the address had at the time.
//
// RUN: %case all:-O2
// BUILD: $PLAIN_CC -fPIC -shared -DNAME=red $SRC -o libred.so
// BUILD: $PLAIN_CC -fPIC -shared -DNAME=sky $SRC -o libsky.so
// BUILD: $CC $SRC -o prog -ldl
// CALLS: red=3000 sky=600
#ifdef NAME
void NAME(void) {}
#else
#include <dlfcn.h>

__attribute__((noinline)) void use(const char* path, const char* name, int times) {
  void* library = dlopen(path, RTLD_NOW);
  void (*function)(void) = (void (*)(void))dlsym(library, name);
  for (volatile int i = 0; i < times; i++) function();
  dlclose(library);
}

int main(void) {
  for (volatile int i = 0; i < 6; i++) {
    use(i % 2 ? "./libsky.so" : "./libred.so", i % 2 ? "sky" : "red", i % 2 ? 200 : 1000);
  }
}
#endif
