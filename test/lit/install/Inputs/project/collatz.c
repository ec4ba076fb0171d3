static __attribute__((noinline)) unsigned long next(unsigned long n) {
  return n % 2 ? 3 * n + 1 : n / 2;
}

int collatz(unsigned long n) {
  int steps = 0;
  for (; n != 1; n = next(n)) ++steps;
  return steps;
}
