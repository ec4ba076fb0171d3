// The functions behind errno and isalpha get no frames: the program never named them.
//
// RUN: %case all:-O2 time:-O0
// CALLS: check=2 strtol=2
// TIMED: not any(each["name"].startswith("__") for each in functions)
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) int check(const char* text) {
  errno = 0;
  return !isalpha(*text) && strtol(text, NULL, 10) != 0 && errno == 0;
}

int main(void) { printf("%d %d\n", check("12"), check("99999999999999999999")); }
