"""Prints a C program of N functions that call each other at random, and print their calls."""

import sys

count = int(sys.argv[1])
print(f"#include <stdio.h>\nstatic unsigned calls[{count}], dice = 1;")
print(*(f"void f{i}(int depth);" for i in range(count)))
cases = " ".join(f"case {i}: f{i}(depth + 1); break;" for i in range(count))
for i in range(count):
    print(f"__attribute__((noinline)) void f{i}(int depth) {{ dice = dice * 1103515245 + 12345;",
          f"if (depth < 60) switch ((dice >> 16) % {count}) {{ {cases} }} calls[{i}]++; }}")
print("int main(void) { for (int i = 0; i < 3000; i++) f0(0);",
      f'for (int i = 0; i < {count}; i++) printf("f%d=%u\\n", i, calls[i]); }}')
