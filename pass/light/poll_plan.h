// Decides where a function looks at the tick.
//
// A poll says that a tick fell somewhere since the poll before it, so one is needed wherever time
// passes from one frame to another. A function polls as it begins, for its caller, and as it ends,
// for itself. So a call from one such function to another needs nothing more, and the caller polls
// only around a call that may go elsewhere:
//
//     f() { poll(caller);  ...  g();  ...  poll(f); write(); poll(write);  ...  poll(f); }
//
// A poll is left out if only a few instructions come between it and the last, on every way to it.
#pragma once

#include <cstdint>
#include <vector>

#include <llvm/Analysis/TargetLibraryInfo.h>

#include "pass/lower/lower_markers.h"

namespace pathprof {

struct PollPoint {
  enum class Kind : uint8_t {
    kPoll,         // For `slot`. The instruction only holds its place.
    kOwnCall,      // The callee polls.
    kLibraryCall,  // It does not.
    kGatedCall,    // That is known only at run time.
  };

  // A tail call must stay a jump if it may be one of an endless chain.
  enum class Tail : uint8_t { kNone, kCall, kCallInWindow, kJump };

  Kind kind;
  llvm::Instruction* instruction;
  uint32_t slot;
  bool polls_before = false;  // Unless the callee does that.
  bool is_dead_end = false;
  Tail tail = Tail::kNone;

  // Of a kPoll: no call, no loop and only a few instructions come between the entry and it.
  bool is_near_entry = false;
};

// The function's markers of frames are removed. `plans` has its plan.
std::vector<PollPoint> planPolls(llvm::Function& function, const FramePlans& plans,
                                 const llvm::TargetLibraryInfo& library);

}  // namespace pathprof
