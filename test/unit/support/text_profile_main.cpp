// text-profile < TEXT > PROFILE, for lit tests. text_profile.h describes the text.
#include <iostream>
#include <iterator>

#include "test/unit/support/text_profile.h"

int main() {
  std::cout << pathprof::profileFromText({std::istreambuf_iterator<char>(std::cin), {}});
}
