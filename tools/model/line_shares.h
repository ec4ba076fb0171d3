// Divides each function's self time among source lines, by the instructions that they ran.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "tools/model/profile.h"

namespace pathprof {

// The parts of one function's self time that are at one line.
struct LineShare {
  FunctionId source = kNone;  // Whose line it is.
  double own = 0;
  double inclusive = 0;  // With the code that was inlined at it.
};

struct LineShares {
  // By the line, and the function whose time it is.
  std::vector<absl::flat_hash_map<std::pair<uint32_t, FunctionId>, LineShare>> by_file;

  // By function: the part of its self time that is some line's own. That of a folded or hidden
  // function is only the code of others which was inlined into it.
  std::vector<double> placed;
};

LineShares shareAmongLines(const Profile& profile);

}  // namespace pathprof
