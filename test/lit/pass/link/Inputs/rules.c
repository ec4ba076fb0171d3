// Functions whose arguments or labels could not be passed on by a jump.
#include <setjmp.h>
#include <stdarg.h>

#include "shop.h"

extern jmp_buf on_error;

int tax(int price) {
  if (price < 50) sink++;
  return price / 5;
}

long total(struct order order) { return order.items[0] + order.items[3]; }

long sum(int count, ...) {
  va_list values;
  va_start(values, count);
  long all = 0;
  while (count-- > 0) all += va_arg(values, int);
  va_end(values);
  return all;
}

int interpret(const unsigned char* code) {
  static const void* const labels[] = {&&stop, &&add, &&twice};
  int value = 1;
  goto* labels[*code++];
add:
  value += 3;
  goto* labels[*code++];
twice:
  value *= 2;
  goto* labels[*code++];
stop:
  return value;
}

int checked(int value) {
  if (value % 4 == 3) longjmp(on_error, 1);
  return value;
}
