// Calls into uninstrumented code have names, counts and times, with their callbacks beneath them.
// A function of another instrumented unit is no library call.
//
// RUN: %case all:-O2 'time:-O0 -g' 'all:-O2 -fno-math-errno -fno-plt'
// BUILD: $CC -DOTHER -c $SRC -o other.o && $CC $SRC other.o -lm -o prog
// EXPECT: stack("main;qsort") == 1 and stack("main;qsort;compare") == f("compare")["calls"] > 999
// EXPECT: f("qsort")["kind"] == "library" and f("qsort")["total_ns"] >= f("compare")["total_ns"]
// EXPECT: stack("main;copy;memcpy") == stack("main;copy;memset") == stack("main;copy;memmove") == 5
// EXPECT: f("memcpy")["total_ns"] > 0
// EXPECT: stack("main;maths;sin") == stack("main;maths;pow") == stack("main;maths;fmod") == 300
// EXPECT: stack("main;through;atoi") == 200 and stack("main;through;puts") == 1
// EXPECT: stack("main;through;strlen") == 20
// EXPECT: stack("main;through;own") == 7 and f("own")["kind"] == "profiled"
// EXPECT: stack("main;elsewhere") == 3 and f("elsewhere")["kind"] == "profiled"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
void elsewhere(void);

#ifdef OTHER
void elsewhere(void) {}
#else
typedef int Reader(const char*);
char from[1 << 20], to[1 << 20];
static volatile double real = 1.5;
static volatile int sink;

static int compare(const void* a, const void* b) { return *(const char*)a - *(const char*)b; }

NOINLINE void copy(size_t size) {
  memcpy(to, from, sizeof to);
  memmove(to, to + 1, size);
  memset(from, 1, size);
}
NOINLINE void maths(void) { real = sin(real) + pow(real, real) + fmod(real, 0.3), real = 1.5; }
NOINLINE int own(const char* text) { return *text; }
NOINLINE void through(Reader* volatile read, int times) {
  while (times-- > 0) sink = read("1");
}

int main(int argc, char** argv) {
  for (int i = 0; i < 1000; i++) from[i] = i * 37;
  qsort(from, 1000, 1, compare);
  for (int i = 0; i < 5; i++) copy(argc << 19);
  for (int i = 0; i < 300; i++) maths();
  through(atoi, 200), through(puts, 1), through(own, 7);
  through((Reader*)strlen, 20);  // Which of libc's versions this is depends on the processor.
  for (int i = 0; i < 3; i++) elsewhere();
}
#endif
