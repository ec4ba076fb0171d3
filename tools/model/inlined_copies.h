// Where the code of inlined functions ran. A small one has no count of its own, so only the blocks
// of its hosts show that it ran at all.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

// A block that holds some of a function's code, in the graph of another.
struct InlinedCopy {
  uint64_t count = 0;
  FunctionId host = kNone;
  uint32_t variant = 0;
  uint32_t block = 0;

  bool ran() const { return count > 0; }
};

// For each function, its busiest copy in a `preferred` host or, if none of those ran it, in any.
std::vector<InlinedCopy> busiestInlinedCopies(const Profile& profile,
                                              const std::vector<bool>& preferred);

}  // namespace pathprof
