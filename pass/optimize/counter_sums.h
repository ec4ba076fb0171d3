// Hands out counters that each stand for several others.
//
// A joined increment adds to one counter in place of several, its members. Description.sums lists
// them, and the reader adds the counter's value to each.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "pass/ir/unit.h"

namespace pathprof {

using SumMembers = std::vector<uint32_t>;

class CounterSums {
 public:
  explicit CounterSums(Unit& unit) : unit_(unit), first_sum_(unit.description().counters()) {}

  // A member must be below this.
  uint32_t firstSum() const { return first_sum_; }

  // Returns the first of a row of counters, each of which stands for one of these.
  uint32_t rowFor(std::vector<SumMembers> row);

 private:
  Unit& unit_;
  const uint32_t first_sum_;
  std::map<std::vector<SumMembers>, uint32_t> rows_;
};

}  // namespace pathprof
