// Why calls of a name that PATHPROF_CLOCK matches are not clocked, from its abi::NameFlags.
#pragma once

#include <stdint.h>

#include "proto/constants.h"
#include "runtime/abi/directory.h"

namespace pathprof::rt {

using MissReason = schema::ClockGlob::Miss::Reason;

inline bool isMiss(uint64_t flags) { return flags != abi::kHasFrames; }

inline MissReason reasonOfMiss(uint64_t flags) {
  if ((flags & abi::kIsSkipped) != 0) return MissReason::kSkipped;
  if ((flags & abi::kIsCoroutine) != 0) return MissReason::kCoroutine;
  return (flags & abi::kHasFrames) != 0 ? MissReason::kPartlyInlined : MissReason::kInlined;
}

}  // namespace pathprof::rt
