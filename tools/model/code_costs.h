// Estimates the time in a piece of code, by spreading each function's self time evenly over the
// instructions that it ran.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

// The function whose self time includes some code, and where that function's source has the code.
struct Owner {
  FunctionId function;
  uint32_t location;
};

// For a location in the variant's graph: the innermost function there that has frames of its own.
Owner ownerOf(const Profile& profile, const Variant& variant, uint32_t location);

class CodeCosts {
 public:
  explicit CodeCosts(const Profile& profile);

  // What part of the function's self time one instruction is.
  double sharePerInstruction(FunctionId function) const {
    return fraction(1, instructions_[function]);
  }

  // The time of one trip through each block.
  std::vector<double> blockNs(const Variant& variant, Clock clock) const;

 private:
  const Profile& profile_;
  std::vector<double> instructions_;  // By owner.
};

}  // namespace pathprof
