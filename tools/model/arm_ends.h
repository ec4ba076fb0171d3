// In `} else if (rare) {`, the arm before it ends at the brace, with its destructors and a jump.
// That code has the line, but nobody would say that the line ran.
//
// So a line's first code is an arm's end if the line has a test further along, and the code does
// not lead to that test.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "tools/model/profile.h"

namespace pathprof {

// A line, and the location that it was inlined at.
using LineCopy = std::pair<SourceLine, uint32_t>;

class ArmEnds {
 public:
  ArmEnds(const Unit& unit, const proto::Graph& graph);

  // For a location of the block's, or one that such a location was inlined at.
  bool endsArm(uint32_t block, uint32_t location) const;

 private:
  struct TestedLine {
    uint32_t first_column = UINT32_MAX;
    uint32_t last_test_column = 0;
    std::vector<uint32_t> tests;                // Blocks.
    absl::flat_hash_set<uint32_t> avoid_tests;  // The blocks with its code that lead to none.
  };

  LineCopy copyOf(uint32_t location) const;
  void findCode(const proto::Graph& graph);

  const Unit& unit_;
  absl::flat_hash_map<LineCopy, TestedLine> lines_;
};

}  // namespace pathprof
