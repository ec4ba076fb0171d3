// The program has its own functions, with the names and even the types of those that the pass
// watches. They get the arguments that they were given, and their calls are no events.
//
// RUN: %case all:-O2 all:-O0 'paths:-O2 -fno-builtin -fno-pic -no-pie' 'edges:-O2 -flto -fuse-ld=lld'
// RUN: %case 'all:-O2 -ffreestanding' 'time:-O2 -fuse-ld=gold' 'all:-O1 -fuse-ld=mold'
// BUILD: $CC -w -DOWN -c $SRC -o own.o && $CC -w $SRC own.o -o prog
// CALLS: before=1 cloned=1 main=1
// EXPECT: runs == 1 and endings == ["exit 0"]
//
// The same holds if they are in a library without the plugin.
// RUN: %scratch && clang -w -DOWN -fPIC -shared %s -o own.so
// RUN: clang -w %s ./own.so -o plain && ./plain >expected
// RUN: %cc -w -O2 %s ./own.so -o prog && ./prog | diff expected -
// RUN: %expect before=1 cloned=1 'runs == 1'
//
// Where they cannot be told from the C library's, the profile is only written in more runs.
// RUN: rm default.profpb && clang -w -DOWN -c %s -o own.o && %cc -w -O2 -static %s own.o -o prog
// RUN: ./prog | diff expected - && %expect before=1 cloned=1 main=1 'processes == 1'
int printf(const char* format, ...);

int clone(int (*function)(void*), void* stack, int flags, void* argument);
int daemon(int first, int second);
int execv(const char* first, char* const* second);
int sigaction(int number, const void* action, void* old);
int sigaltstack(const void* stack, void* old);
int _Fork(void);
long syscall(long number, ...);
int chroot(const char* path);
int kill(const int* from, int* to, int count);

#ifdef OWN
#define NOINLINE __attribute__((noinline))
NOINLINE int clone(int (*function)(void*), void* stack, int flags, void* argument) {
  return ((void*)function == argument) + function(argument);
}
int daemon(int first, int second) { return first - second; }
int execv(const char* first, char* const* second) { return *first; }
int sigaction(int number, const void* action, void* old) { return 0; }
int sigaltstack(const void* stack, void* old) { return 0; }
int _Fork(void) { return 0; }
long syscall(long number, ...) { return 0; }
int chroot(const char* path) { return 4; }
int kill(const int* from, int* to, int count) { return *to = *from * count; }
#else
static volatile int sink;

__attribute__((noinline)) void before(void) { sink++; }
__attribute__((noinline)) int cloned(void* argument) { return sink + 10; }

int main(void) {
  void* const nowhere = (void*)8;
  int from = 6, to = 0;
  before();
  printf("%d\n", clone(cloned, nowhere, 0, cloned));
  printf("%d %d %d\n", daemon(3, 1), execv("a", nowhere), chroot("/"));
  printf("%d %d\n", sigaction(2, nowhere, nowhere), sigaltstack(nowhere, nowhere));
  printf("%d %d\n", _Fork(), kill(&from, &to, 7));
  for (long number = 0; number < 512; number++) sink += syscall(number, nowhere, nowhere, nowhere);
  return 0;
}
#endif
