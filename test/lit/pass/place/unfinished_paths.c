// Exit is called three frames down, so no function that is still open finishes its path.
//
// RUN: %case
// CALLS: main=1 serve=1 handle=8 stop=1
#include <stdlib.h>

static volatile int last = 7;

__attribute__((noinline)) void stop(void) { exit(0); }

__attribute__((noinline)) void handle(int request) {
  if (request == last) stop();
}

__attribute__((noinline)) void serve(void) {
  for (int request = 0; request < 100; request++) handle(request);
}

int main(void) {
  serve();
  return 1;
}
