// DataFlowSanitizer runs after the pass, renames functions, and instruments the probes too. The
// labels are those of the plain build.
//
// RUN: %case 'all:-O2 -fsanitize=dataflow' 'all:-O0 -fsanitize=dataflow' 'paths:-O1 -fsanitize=dataflow' 'edges:-O0 -fsanitize=dataflow' \
// RUN:   'light:-O2 -fsanitize=dataflow'
// EXPECT: [g["calls"] for g in functions if g["name"] == "twice"] == [100]
#include <sanitizer/dfsan_interface.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) int twice(int x) { return x > 50 ? 2 * x : x + x + (rand() < 0); }

int (*volatile through_pointer)(int) = twice;

int main(void) {
  int secret = 3, labelled = 0, clean = 0;
  dfsan_set_label(4, &secret, sizeof secret);
  for (int i = 0; i < 50; i++) labelled += twice(secret + i), clean += through_pointer(i);
  printf("%d %d\n", dfsan_get_label(labelled), dfsan_get_label(clean));
  exit(0);
}
