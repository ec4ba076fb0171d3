// Gives counters that always move together one increment between them. See Description.sums.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "pass/unit.h"

namespace pathprof {

class CounterSums {
 public:
  explicit CounterSums(Unit& unit) : unit_(unit) {}

  void mergeIn(llvm::Function& function);

 private:
  void merge(llvm::ArrayRef<llvm::CallInst*> markers);

  Unit& unit_;
  std::map<std::vector<uint32_t>, uint32_t> counters_;  // By their members.
};

}  // namespace pathprof
