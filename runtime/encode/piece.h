// Which threads a run is for.
//
// Writing takes time in proportion to the threads' counters and trees, and the thread that does it
// stands still meanwhile. So a write that the program has not asked for is made in pieces, some
// time apart. No thread is split, which keeps its counts and its tree in step.
#pragma once

#include <stdint.h>

#include "runtime/abi/state.h"

namespace pathprof::rt {

struct Piece {
  bool is_periodic = false;       // Otherwise it has every thread.
  bool is_first = true;           // Of its write. The others cover no time of their own.
  const Thread* begin = nullptr;  // In the process's list of threads.
  const Thread* end = nullptr;

  // Null stands for what was counted with no thread.
  bool has(const Thread* thread) const {
    if (!is_periodic || (thread == nullptr && is_first)) return true;
    const Thread* at = begin;
    while (at != end && at != thread) at = at->next;
    return at != end;
  }
};

}  // namespace pathprof::rt
