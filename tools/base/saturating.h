// Arithmetic on counts, which stop at the greatest value and never wrap.
#pragma once

#include <cstdint>

namespace pathprof {

constexpr uint64_t saturatingAdd(uint64_t a, uint64_t b) {
  uint64_t sum = 0;
  return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

constexpr uint64_t saturatingMultiply(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

constexpr void addTo(uint64_t& total, uint64_t count) { total = saturatingAdd(total, count); }

}  // namespace pathprof
