#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "shop.h"

jmp_buf on_error;
volatile int sink;

// prices.c has a function of this name too.
__attribute__((noinline)) static int note(int value) { return sink = value + 1; }

int main(void) {
  static const unsigned char code[] = {1, 2, 1, 1, 0};
  char text[40] = "";
  static long all;
  for (int i = 0; i < 300; i++) {
    all += discount(i) + tax(i) + note(i) + tally(i % 5);
    all += rounder(0)(i) + rounder(i % 2)(i);
    all += total((struct order){{i, 1, 2, 3}}) + sum(2, i, 1) + interpret(code + i % 4);
    copy(text, "a text of some length", i % 20);
  }
  for (volatile int i = 0; i < 10; i++) {
    if (setjmp(on_error) == 0) all += checked(i);
  }
  printf("%ld %s\n", all, text);
  exit(0);
}
