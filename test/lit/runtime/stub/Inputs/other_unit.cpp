#include "other_unit.h"

[[gnu::noinline]] static void local() { sink = 4; }

void other() {
  for (int i = 0; i < 20; i++) shared(i);
  for (int i = 0; i < 4; i++) local();
}
