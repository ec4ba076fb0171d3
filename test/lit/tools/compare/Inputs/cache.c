#include <stdlib.h>
#include <unistd.h>

static volatile int sink;

__attribute__((noinline)) static void fetch(int key) { sink = key; }

__attribute__((noinline)) static void lookup(int key) {
  // CHECKS
  if (key % PERIOD == 0) {
    fetch(key);
  } else {
    sink = -key;
  }
}

int main(void) {
  for (int key = 0; key < 1000; ++key) lookup(key);
  usleep(NAP);
  return 0;
}
