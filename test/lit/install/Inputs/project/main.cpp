#include <new>

extern "C" int collatz(unsigned long n);
extern "C" const int limit;

int main() {
  int* volatile steps = new int(0);
  for (int n = 1; n <= limit; ++n) *steps += collatz(n);
  const bool right = *steps == 59542;
  delete steps;
  return right ? 0 : 1;
}
