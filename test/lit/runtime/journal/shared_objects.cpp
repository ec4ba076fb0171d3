// The profile says which file holds each unit, and each library function that was called.
//
// RUN: %scratch && %cc -xc -O2 -DLIBRARY -fPIC -shared %s -o libhalf.so
// RUN: clang -xc -O2 -DLIBRARY -Dhalve=plain -fPIC -shared %s -o libplain.so
// RUN: for flags in -pie -no-pie -fno-plt -Wl,-z,now -fuse-ld=lld; do rm -f default.profpb && \
// RUN:   %cxx -O2 $flags %s ./libplain.so -o prog && ./prog && %packets ALL || exit; done
//
// ALL: objects["prog"].executable and not objects["prog"].all("modules")
// ALL: {"puts", "getppid"} <= set(objects["libc.so.6"].all("functions"))
// ALL: "dlopen" in objects.get("libdl.so.2", objects["libc.so.6"]).all("functions")
// ALL: "abort" not in objects["libc.so.6"].all("functions")
// ALL: "_Znwm" in objects["libstdc++.so.6"].all("functions")
// ALL: objects["libplain.so"].all("functions") == ["plain"]
//
// This one is gone when the profile is written, and only it calls `getpid`.
// ALL: len(objects["libhalf.so"].all("modules")) == 1
// ALL: "getpid" in objects["libc.so.6"].all("functions")
//
// RUN: rm default.profpb && %cxx -O2 -static -DSTATIC %s -o prog && ./prog && %packets STATIC
// STATIC: list(objects) == ["prog"]
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef LIBRARY
int halve(void) { return getpid() / 2; }
#else
extern "C" int plain();
int* volatile kept;

int main(int argc, char**) {
  if (argc > 5) abort();
  puts("start");
  kept = new int;
#ifndef STATIC
  reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "getppid"))();
  plain();
  void* library = dlopen("./libhalf.so", RTLD_LAZY);
  reinterpret_cast<int (*)()>(dlsym(library, "halve"))();
  dlclose(library);
#endif
}
#endif
