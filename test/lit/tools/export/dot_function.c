// Graphviz draws one function's control flow, with its counts.
// RUN: %scratch && env PATHPROF_MODE=paths %cc -O0 -g %s -o app && ./app
// RUN: pathprof-export --format=dot --function=pick | dot -Tsvg | FileCheck %s
// RUN: not pathprof-export --format=dot 2>&1 | grep 'A call graph needs times'

// CHECK-DAG: >pick<
// CHECK-DAG: >1,200 times<
int pick(int n) {
  switch (n % 4) {
    case 1:      // CHECK-DAG: >case 1<
      return 5;  // CHECK-DAG: >line [[#@LINE]]<
    default:     // CHECK-DAG: >900 times<
      return 6;
  }
}

int main(void) {
  for (int i = 0; i < 1200; i++) pick(i);
}
