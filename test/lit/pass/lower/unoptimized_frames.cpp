// At -O0, a stack frame does not grow with the number of calls and branches in its function. There
// each value that outlives its block, or that assembly drives out of its register, gets a place of
// its own.
//
// DEFINE: %{sizes} = %cxx -O0 -w -fstack-usage -c %s -o sizes.o -DREPEAT
// DEFINE: %{compare} = %{sizes}=TEN && cut -f2 sizes.su > ten \
// DEFINE:   && %{sizes}=HUNDRED && cut -f2 sizes.su | diff ten -
// RUN: %scratch
// RUN: export PATHPROF_MODE=all && %{compare}
// RUN: export PATHPROF_MODE=paths && %{compare}
// RUN: export PATHPROF_MODE=edges && %{compare}
// RUN: export PATHPROF_MODE=time && %{compare}

// clang-format off
#define TEN_FROM(each, n) \
  each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) \
  each(n##5) each(n##6) each(n##7) each(n##8) each(n##9)
#define TEN(each) TEN_FROM(each, 1)
#define HUNDRED(each) \
  TEN_FROM(each, 10) TEN_FROM(each, 11) TEN_FROM(each, 12) TEN_FROM(each, 13) TEN_FROM(each, 14) \
  TEN_FROM(each, 15) TEN_FROM(each, 16) TEN_FROM(each, 17) TEN_FROM(each, 18) TEN_FROM(each, 19)
// clang-format on

extern "C" {
int external(int);
int six(int, int, int, int, int, int);
void mayThrow(int);
struct Guard {
  ~Guard();
};

int local(int x) { return x + 1; }

#define DIRECT(n) x = local(x);
void direct(int x){REPEAT(DIRECT)}
#define EXTERNAL(n) x = external(x);
void externals(int x){REPEAT(EXTERNAL)}

#define ARGUMENTS(n) x = six(x, x, x, x, x, x);
void arguments(int x){REPEAT(ARGUMENTS)}

#define INDIRECT(n) x = target(x);
void indirect(int x, int (*target)(int)){REPEAT(INDIRECT)}

#define INDIRECT_ARGUMENTS(n) x = target(x, x, x, x, x);
void indirectArguments(int x, int (*target)(int, int, int, int, int)){REPEAT(INDIRECT_ARGUMENTS)}

#define INVOKE(n) mayThrow(n);
void invokes() {
  Guard guard;
  REPEAT(INVOKE)
}

#define BRANCH_AND_INVOKE(n) \
  if (x > n) mayThrow(n);
void branchesAndInvokes(int x) {
  Guard guard;
  REPEAT(BRANCH_AND_INVOKE) REPEAT(BRANCH_AND_INVOKE)
}

#define CATCH(n)  \
  try {           \
    mayThrow(n);  \
    mayThrow(n);  \
  } catch (...) { \
  }
void catches(){REPEAT(CATCH)}
#define CASE(n)                 \
  case n:                       \
    if (x & 1) x = external(x); \
    break;
void cases(int x) {
  switch (x) { REPEAT(CASE) }
}

#define BRANCH(n) \
  if (x > n) x++;
void manyPaths(int x){REPEAT(BRANCH) REPEAT(BRANCH)}
#define LOOP(n) \
  while (x > n) x -= x & 1 ? 1 : 2;
void loops(int x){REPEAT(LOOP)}

#define COPY(n) __builtin_memcpy(to, from, size), __builtin_memset(to, n, size);
void copies(char* to, const char* from, unsigned long size){REPEAT(COPY)}

#define SELECT(n) x = x > n ? 4 : 5;
void selects(int x){REPEAT(SELECT)}

#define ROUND(n) x = __builtin_floor(x);
void rounds(double x){REPEAT(ROUND)}

#define ADDRESS(n) &&at##n,
#define LABEL(n)                  \
  at##n : if (*code == 0) return; \
  if (*code & 256) goto* labels[*code++];
void computedGoto(const int* code) {
  static void* const labels[] = {REPEAT(ADDRESS)};
  REPEAT(LABEL)
}
}
