// The sanitizers find nothing in a correct profiled program, and still find a real fault.
//
// RUN: %case 'all:-O2 -fsanitize=address,undefined' 'edges:-O0 -fsanitize=address' 'all:-O1 -fsanitize=thread' 'all:-O2 -fsanitize=safe-stack -fstack-protector-all -fcf-protection'
// CALLS: step=4000 caught=400
//
// RUN: cd 0-all && not ./prog overrun 2>&1 | grep 'AddressSanitizer: heap-buffer-overflow'
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE extern "C" __attribute__((noinline))
static thread_local volatile int sink;

NOINLINE void caught() { sink = 1; }
NOINLINE void step(int i) {
  if (i % 10 == 0) throw i;
}
static void (*volatile indirect)(int) = step;

static void* work(void* unused) {
  for (int i = 0; i < 1000; i++) {
    try {
      indirect(i);
    } catch (int) {
      caught();
    }
  }
  return unused;
}

int main(int argc, char**) {
  auto* threads = static_cast<pthread_t*>(calloc(4, sizeof(pthread_t)));
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], nullptr, work, nullptr);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], nullptr);
  printf("%d\n", threads[argc + 2] != 0);
  free(threads);
}
