static int twice(int x) { return 2 * work(x); }
// clang-format off
int work(int x) {
  if (x & 1)
    x = x * 3 + 1;
  return x;
}

int main(void) {
  for (int i = 0; i < 100; i++)
    twice(i);
  sleep(1);
}
