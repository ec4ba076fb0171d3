// Chooses the short callees that are clocked in every call of a chosen frame.
//
// A callee that is usually short would not be clocked in the one call where it is long, and so
// could not be named as the cause. But each clocked call adds over 100 ns to the very length that
// is being measured. So only callees that are called seldom are *pinned*, and only these:
//
//   - direct callees that are rare, which cost next to nothing;
//   - the few other direct callees that take longest, in proportion to the chosen frame's length;
//   - a few at any depth, in which a tick fell during a long stretch of a slow call.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/journal.h"

namespace pathprof::rt {

// For one chosen frame in one calling context. It starts zeroed.
class Pins {
 public:
  // As a clocked call of `callee` ends, which took `ns` and is its `calls`th within this call of
  // `chosen`. No call of that has been shorter than `shortest_ns`.
  void review(abi::Record& callee, const abi::Record& chosen, uint64_t calls, uint64_t ns,
              uint64_t shortest_ns);

  // After a sample in `sampled` that ended a stretch of `ns`.
  void followSample(Journal& journal, abi::Record& sampled, const abi::Record& chosen, uint64_t ns,
                    uint64_t mean_ns);

 private:
  struct Pin {
    abi::Record* frame;
    uint64_t shortest_ns;
  };

  static constexpr uint64_t kMostLongest = 8;
  static constexpr uint64_t kMostSampled = 3;

  void dropLeast();

  Pin longest_[kMostLongest + 1];
  uint64_t longest_count_;
  abi::Record* sampled_[kMostSampled];  // A ring.
  uint64_t samples_;
};

}  // namespace pathprof::rt
