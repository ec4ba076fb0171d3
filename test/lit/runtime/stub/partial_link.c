// A library hides its internals by joining its objects and making their symbols local. So may the
// object that holds main.
//
// RUN: %scratch && for part in API HELPER MAIN; do \
// RUN:   %cc -O2 -fPIC -fvisibility=hidden -D$part -c %s -o $part.o || exit; done
// RUN: ld -r API.o HELPER.o -o joined.o
// RUN: objcopy --localize-hidden joined.o hidden.o
// RUN: objcopy --keep-global-symbol=api joined.o kept.o
// RUN: llvm-objcopy --keep-global-symbol=api joined.o llvm.o
// RUN: objcopy --keep-global-symbol=main MAIN.o main.o
// RUN: for linker in bfd gold lld mold; do \
// RUN:   for objects in 'MAIN.o hidden.o' 'MAIN.o kept.o llvm.o -Wl,-z,muldefs' 'hidden.o main.o' \
// RUN:                  'hidden.o main.o -static'; do \
// RUN:   clang -fuse-ld=$linker -Wl,--gc-sections $objects -o prog && rm -f default.profpb && \
// RUN:   ./prog 2>&1 | count 0 && %expect main=1 helper=1 || exit; done; done
//
// A shared library exports nothing of the stub's.
// RUN: for linker in bfd gold lld mold; do clang -fuse-ld=$linker -shared joined.o -o library.so && \
// RUN:   llvm-readelf --dyn-syms library.so | grep -v HIDDEN | not grep pathprof || exit; done
#define PUBLIC __attribute__((visibility("default")))

PUBLIC int api(int x);
int helper(int x);

#if defined API
int api(int x) { return helper(x) + 1; }
#elif defined HELPER
int helper(int x) { return x * 2; }
#else
PUBLIC int main(void) { return api(20) != 41; }
#endif
