// No linker and no kind of executable needs a flag, or warns. The two units share an inline
// function, and each has a static function of one name.
//
// RUN: %scratch
// RUN: %cxx -O2 -fPIC -ffunction-sections -fdata-sections -c %s -o main.o
// RUN: PATHPROF_MODE=edges %cxx -O0 -fPIC -c %S/Inputs/other_unit.cpp -o other.o
// DEFINE: %{check} = -o prog -Wl,--fatal-warnings && rm -f default.profpb && ./prog && \
// DEFINE:   %expect shared=30 'sorted(g["calls"] for g in named("local()")) == [3, 4]'
// RUN: for linker in bfd gold lld mold; do for kind in -pie -no-pie -static -Wl,--gc-sections,-z,now,-s; do \
// RUN:   clang++ -fuse-ld=$linker $kind other.o main.o %{check} || exit; done; done
// RUN: clang++ -fuse-ld=lld -static-pie -Wl,--icf=all main.o other.o %{check}
// RUN: ld -r main.o other.o -o both.o && clang++ both.o %{check}
// RUN: rm -f other.a && ar rc other.a other.o && clang++ main.o other.a %{check}
//
// A library that hides all it can still finds the executable's runtime.
// RUN: echo '{ global: other; local: *; };' >exports
// RUN: for linker in bfd gold lld mold; do \
// RUN:   clang++ -fuse-ld=$linker -shared -Wl,-z,defs,--version-script=exports other.o -o libother.so && \
// RUN:   clang++ -fuse-ld=$linker -Wl,--gc-sections main.o ./libother.so %{check} 'processes == 1' || exit; done
//
// RUN: for lto in full thin; do for linker in lld bfd; do \
// RUN:   %cxx -O2 -flto=$lto -fuse-ld=$linker %s %S/Inputs/other_unit.cpp %{check} || exit; done; done
// RUN: %cxx -O2 -flto=thin -fuse-ld=lld -Wl,--load-pass-plugin=%plugin %s %S/Inputs/other_unit.cpp %{check}
#include "Inputs/other_unit.h"

[[gnu::noinline]] static void local() { sink = 3; }

int main() {
  for (int i = 0; i < 10; i++) shared(i);
  for (int i = 0; i < 3; i++) local();
  other();
}
