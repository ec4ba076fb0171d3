// Encodes what is new in each thread's journal, and marks it written. See run_encoder.h.
#pragma once

#include <stdint.h>

#include "runtime/encode/latency_encoder.h"
#include "runtime/encode/lock_encoder.h"
#include "runtime/encode/trace_encoder.h"

namespace pathprof::rt {

// `make_room()` comes before each packet, and returns whether to go on.
template <typename Memory, typename Pages, typename MakeRoom>
void encodeJournals(const Encoding<Memory, Pages>& to, uint64_t now_ns, MakeRoom make_room) {
  to.each(to.process.profiles, [&](ThreadProfile& profile) {
    Journal* journal = to.memory.at(load(profile.journal));
    if (journal == nullptr || !to.piece.has(profile.thread)) return;
    to.each(journal->latencies, [&](Latency& latency) {
      const ChosenFrame* chosen = to.memory.at(latency.chosen);
      if (chosen == nullptr || !to.isListed(chosen->module) || !make_room()) return;
      LatencyEncoder(to, profile, *chosen).encode(latency);
    });
    if (make_room()) encodeLockWaits(to, profile, *journal);
    if (make_room()) TraceEncoder(to, profile, *journal).encode(now_ns);
  });
}

}  // namespace pathprof::rt
