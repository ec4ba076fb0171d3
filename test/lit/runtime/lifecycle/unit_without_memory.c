// A library is loaded when the runtime can map nothing for it. The profile says that counts are
// missing. If memory comes back while the library is in use, they are all there.
//
// RUN: %scratch && %python -c 'import uuid; [print(f"int f{uuid.uuid4().hex}{uuid.uuid4().hex}{uuid.uuid4().hex}{uuid.uuid4().hex}(int x) {{ return x; }}") for _ in range(1200)]' >many.c
// RUN: %cc -O1 -DLIBRARY -include many.c -fPIC -shared %s -o library.so && %cc -O1 -rdynamic %s -o prog
// RUN: ./prog 2>said && count 1 <said && grep 'ran out of memory' said
// RUN: %expect main=1 'not named("step")' 'noted("ran out of memory")' 'not noted("65535")'
// RUN: rm default.profpb && ./prog again 2>said && %expect step=70001
#include <dlfcn.h>
#include <sys/resource.h>

void take_memory(void);

#ifdef LIBRARY
static volatile int sink;

__attribute__((noinline)) static void step(void) { sink++; }
void work(void) { step(); }

// This comes before the unit's own constructor.
__attribute__((used, section(".init_array.00000"))) static void (*const first)(void) = take_memory;
#else
static struct rlimit limit;

void take_memory(void) { setrlimit(RLIMIT_AS, &(struct rlimit){0, limit.rlim_max}); }

int main(int argc, char** argv) {
  getrlimit(RLIMIT_AS, &limit);
  void (*work)(void) = (void (*)(void))dlsym(dlopen("./library.so", RTLD_NOW), "work");
  for (int i = 0; i < 70000; i++) work();
  setrlimit(RLIMIT_AS, &limit);
  if (argc > 1) work();
}
#endif
