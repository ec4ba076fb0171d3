// The runtime ties a program to no glibc that is newer than it needs by itself, or than 2.10.
//
// UNSUPPORTED: musl
// DEFINE: %{needs} = needs() { { echo GLIBC_2.10; objdump -p $1 | grep -o 'GLIBC_[0-9A-Z.]*'; } \
// DEFINE:   | sort -V | tail -n 1; }
// RUN: %scratch && %{needs} && for linker in bfd gold lld mold; do \
// RUN:   clang -O2 -fuse-ld=$linker %s -o plain && %cc -O2 -fuse-ld=$linker %s -o prog && \
// RUN:   test $(needs prog) = $(needs plain) && \
// RUN:   clang -O2 -fuse-ld=$linker -Dmain=run -fPIC -shared %s -o plain.so && \
// RUN:   %cc -O2 -fuse-ld=$linker -Dmain=run -fPIC -shared %s -o library.so \
// RUN:     -u __pathprof_runtime %build/lib/libpathprof-rt.a && \
// RUN:   nm library.so | grep ' [^wU] __pathprof_runtime' && \
// RUN:   test $(needs library.so) = $(needs plain.so) || exit; done
// RUN: objdump -p %build/lib/libpathprof-rt.so | not grep -E 'NEEDED|GLIBC'
#include <stdio.h>

int main(void) { return puts("") < 0; }
