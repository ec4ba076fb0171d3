// The arm before an `else if` ends on that line, with its destructors. The line ran only when its
// test did.
//
// RUN: %case "all:-O2 -g" "all:-O0 -g" "edges:-O1 -g"
#include <string>

volatile size_t last;

__attribute__((noinline)) void classify(unsigned price) {
  if (price % 8 != 0) {  // ran 800
    const std::string cheap(price % 64, 'x');
    last = cheap.size();         // ran 700
  } else if (price % 16 == 0) {  // ran 100
    last = 0;                    // ran 50
  }
}

int main() {
  for (unsigned price = 0; price < 800; price++) classify(price);
}
