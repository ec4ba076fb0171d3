// One run of a profile, while it is encoded and then appended.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/encode/ending.h"
#include "runtime/encode/piece.h"
#include "runtime/encode/takings.h"
#include "runtime/encode/wire.h"

namespace pathprof::rt {

// Once a run has this many bytes of figures, the rest go into another. That keeps a run of any
// process far within the reader's limits on bytes, packets and contexts, and bounds the writer's
// own memory.
inline constexpr size_t kFigureBytesPerRun = size_t{32} << 20;

template <typename Pages>
struct Run {
  size_t figure_bytes = kFigureBytesPerRun;
  Piece piece;
  uint64_t unix_ns = 0;        // The wall clock, if it is at hand.
  uint32_t continuations = 0;  // As in the header of the process's latest run.

  Wire<Pages> wire;
  Takings<Pages> takings;
  Ending ending = {};
  bool has_counts = false;  // And not only times.

  bool failed() const { return wire.failed() || takings.failed(); }
};

}  // namespace pathprof::rt
