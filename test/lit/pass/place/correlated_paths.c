// Two functions with the same edge counts and different paths.
//
// RUN: %case
// CALLS: together=1000 apart=1000
// PATHS: paths("together") == [500, 500]
// PATHS: paths("apart") == [250, 250, 250, 250]
static volatile int a, b, c, d;

__attribute__((noinline)) void together(int first, int second) {
  if (first)
    a++;
  else
    b--;
  if (second)
    c++;
  else
    d--;
}

__attribute__((noinline)) void apart(int first, int second) {
  if (first)
    a++;
  else
    b--;
  if (second)
    c++;
  else
    d--;
}

int main(void) {
  for (int i = 0; i < 1000; i++) {
    together(i & 1, i & 1);
    apart(i & 1, i & 2);
  }
}
