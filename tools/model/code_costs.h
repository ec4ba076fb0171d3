// Estimates the time in a piece of code, by spreading each function's self time evenly over the
// instructions that it ran.
//
// A function that was inlined with no frame has no self time there: its instructions ran in the
// frames of its hosts. So they count among the hosts' instructions, and take their time from the
// hosts', in proportion to the hosts' calls.
#pragma once

#include <cstdint>
#include <vector>

#include <absl/functional/function_ref.h>

#include "tools/model/profile.h"

namespace pathprof {

// The function that some code belongs to, and where that function's source has the code.
struct Owner {
  FunctionId function;
  uint32_t location;
};

// For a location in the variant's graph: the innermost function there that has a count of its own.
Owner ownerOf(const Profile& profile, const Variant& variant, uint32_t location);

class CodeCosts {
 public:
  explicit CodeCosts(const Profile& profile);

  // A function whose self time holds some code, and the part of that time which one instruction is.
  struct Payer {
    FunctionId function;
    double share;
  };

  // For the code of an Owner.
  const std::vector<Payer>& payersOf(FunctionId owner) const { return payers_[owner]; }

  // Visits each piece of the graph's code that ran, with its location (or 0), and with the part of
  // each payer's self time that all of its runs took.
  void forEachShare(const Variant& variant, absl::FunctionRef<void(uint32_t, Payer)> visit) const;

  // The time of one trip through each block.
  std::vector<double> blockNs(const Variant& variant, Clock clock) const;

 private:
  const Profile& profile_;
  std::vector<std::vector<Payer>> payers_;
};

}  // namespace pathprof
