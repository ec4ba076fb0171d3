// Functions that the link can inline into main.
#include <string.h>

#include "shop.h"

__attribute__((noinline)) static int note(int value) { return sink = value; }

int discount(int price) {
  if (price % 3 == 0) return note(price) / 2;
  return price > 200 ? tax(price) : 0;
}

static int down(int price) { return price / 10 * 10; }
static int up(int price) { return price % 10 != 0 ? down(price) + 10 : price; }
int (*rounder(int kind))(int) { return kind != 0 ? up : down; }

void copy(char* to, const char* from, int size) { memcpy(to, from, size); }

int tally(int times) {
  for (int i = 0; i < times; i++) note(i);
  return times;
}
