// How often each Call of a unit's graphs was made, as far as its counters and the call trees tell.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/model/bounded_flow.h"
#include "tools/model/unit_counts.h"

namespace pathprof {

struct CallMade {
  Range times;
  std::vector<PathCount> ways;  // If it is counted: each way to it that was taken, by its number.
};

// The calls that the trees saw from each slot of a direct call.
class SlotCalls {
 public:
  explicit SlotCalls(const Recording& recording);

  Range at(uint32_t module, uint32_t body, uint32_t slot) const;

 private:
  struct Seen {
    uint64_t calls = 0;
    uint32_t callee_module = kNone;
    uint32_t callee_body = 0;
    bool is_mixed = false;
  };

  std::vector<std::vector<std::vector<Seen>>> seen_;  // A body that made no call has no slots.
  bool overflowed_ = false;
};

// By function, and then in the order of its blocks and their calls. `copies` are the module's.
std::vector<std::vector<CallMade>> callsMade(const Recording& recording, uint32_t module,
                                             const SlotCalls& slots,
                                             const std::vector<CopyCounts>& copies);

}  // namespace pathprof
