// Chooses the bursts of mode `light`, and adds what they count.
//
// A burst that began at a tick would see code in proportion to its time, and the copy that counts
// is slower by a factor that nobody knows. So bursts are chosen by counting checks. The checks are
// taken in blocks of w, one of each block is picked at random, and its burst adds w for each event:
//
//     checks   . . x .   x . . .   . . . . . . x .
//     w        4         4         8
//
// Whatever w is, each event then adds 1 on average. That holds as long as a block's w is fixed
// before its pick, so w is free to follow the program: it is set such that counting takes the share
// of the thread's CPU time that PATHPROF_RATE allows. Estimates in proto/module.proto has the rest.
//
// A long loop has a check only once in many trips, and would be drowned by a program's millions of
// calls. So entries and loops are sampled apart, each with a w of its own and half of that share.
#pragma once

#include <stdint.h>

#include "runtime/abi/light.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

// The checks of one kind, in one thread.
struct Stratum {
  uint32_t weight;
  uint32_t rest;       // The checks of the block that come after its pick.
  bool has_overspent;  // That is why the weight was last set.

  uint64_t spent_ns;  // On counting, since the weight was last set,
  uint64_t since_ns;  // and the thread's CPU time then.
  uint64_t idle_ns;   // The CPU time since anything was spent.

  // Sums that fade: what it would have taken to count everything, and the time that there was.
  uint64_t full_cost_ns, cpu_ns;
};

// One thread's part in this. It may start as zeros.
struct Bursts {
  // What a burst has added to a counter so far. The variance needs the square of the whole.
  struct Partial {
    uint64_t key;
    uint64_t amount;
  };
  static constexpr unsigned kPartialBits = 8;

  uint64_t random;
  uint32_t serial;
  int32_t loop_countdown;  // That of the entries is in abi::LightWords.
  Stratum entries, loops;
  Partial partials[1U << kPartialBits];
};

// At a check that has come to the runtime. Each returns `burst`, as abi/light.h has it.
int64_t passEntry(Thread& thread, Bursts& bursts, const abi::LightUnit& light);
int64_t passLoop(Thread& thread, Bursts& bursts, const abi::LightUnit& light,
                 uint64_t extra_trip_ns);

// At a tick. A thread whose checks have become rare may be far from the end of its block.
void reconsiderWeights(Thread& thread, Bursts& bursts, const abi::LightUnit& light);

void countExactly(Thread& thread, const abi::LightUnit& light, uint64_t counter, uint64_t amount);
void countInBurst(Thread& thread, Bursts& bursts, const abi::LightUnit& light, uint64_t counter,
                  uint64_t amount, int64_t burst);
void countKeyInBurst(Thread& thread, Bursts& bursts, const abi::LightUnit& light,
                     abi::KeyedTable table, uint64_t key, int64_t burst);

}  // namespace pathprof::rt
