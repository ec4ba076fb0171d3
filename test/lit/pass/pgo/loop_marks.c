// In C99 these loops are marked only when locations are tracked, which can change the graph.
// DEFINE: %{train} = rm -f default.profpb && ./app && \
// DEFINE:   pathprof-export --format=profdata -o app.profdata --flags-file=app.flags
// DEFINE: %{release} = clang -std=c99 -O2 -Werror -mllvm -pgo-warn-missing-function -c %s

// Without -g, pathprof-cc gives lines, and the graph of a plain build.
// RUN: %scratch && env PATHPROF_CLANG=clang-%llvm pathprof-cc -std=c99 -O2 %s -o app && %{train}
// RUN: %{release} -fprofile-use=app.profdata
// RUN: pathprof-export --format=lcov | grep '^DA:'

// With -g, the export's flags make a release match, whether or not that has -g.
// RUN: %cc -std=c99 -O2 -g %s -o app && %{train}
// RUN: %{release} @app.flags && %{release} -g @app.flags

__attribute__((noinline)) int drain(volatile int* outer, volatile int* inner) {
  while (*outer) {
    do {
    } while (*inner);
  }
  return 0;
}

int main(void) {
  int zero = 0;
  return drain(&zero, &zero);
}
