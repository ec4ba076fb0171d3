// How a fuzzer fails, other than by a crash.
#pragma once

#include <cstdlib>
#include <iostream>

namespace pathprof {

inline void require(bool condition, const char* promise) {
  if (condition) return;
  std::cerr << "broken promise: " << promise << '\n';
  std::abort();
}

}  // namespace pathprof
