// Link-time optimisation must see which functions of libc the runtime imports, or it drops a wrapper
// that nothing else uses. A weak declaration of one of them draws no warning.
//
// RUN: %case
// BUILD: clang -flto -O2 -c -DWRAPPER $SRC -o wrapper.o
// BUILD: $CC -Werror -flto -fuse-ld=lld $SRC wrapper.o -Wl,--wrap=__getauxval -o prog
// CALLS: main=1
#ifdef WRAPPER
unsigned long __real___getauxval(unsigned long type);

unsigned long __wrap___getauxval(unsigned long type) { return __real___getauxval(type); }
#else
#include <unistd.h>
#pragma weak _exit

int main(void) { _exit(0); }
#endif
