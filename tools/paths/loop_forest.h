// The loops of a graph, and how they nest.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/model/figures.h"

namespace pathprof {

namespace proto {
class Graph;
}

struct LoopForest {
  struct Loop {
    uint32_t head = 0;
    uint32_t parent = kNone;  // It comes later.
  };

  explicit LoopForest(const proto::Graph& graph);

  bool contains(uint32_t loop, uint32_t block) const;
  uint32_t headedBy(uint32_t block) const;   // kNone if it is no loop's head.
  uint32_t outermost(uint32_t block) const;  // kNone if it is in no loop.

  std::vector<Loop> loops;
  std::vector<uint32_t> innermost;  // By block, or kNone.
};

}  // namespace pathprof
