// The sum of what PATHPROF_CLOCK and PATHPROF_TRACE add to runs.
//
// In a file each packet has a tree of frames of its own. Here they share one, so that equal stacks
// have equal numbers, and the packets are renumbered on the way in and on the way out.
#pragma once

#include <cstdint>

#include "tools/format/run_decoder.h"
#include "tools/format/run_writer.h"
#include "tools/sum/context_sum.h"
#include "tools/sum/latency_sum.h"
#include "tools/sum/lock_sum.h"
#include "tools/sum/trace_set.h"

namespace pathprof {

class TimingSum {
 public:
  void add(const DecodedTimings& decoded, uint64_t weight);
  void add(TimingSum other);

  // Returns how many frames it wrote.
  uint64_t writeTo(RunWriter& writer) const;

  RecordedTimings record(const absl::flat_hash_map<uint64_t, uint32_t>& index_of) const;

  uint64_t traceEvents() const { return traces_.events(); }

  // Each is to be told of by the note kTraceLeftOut.
  uint64_t tracesLeftOut() const { return traces_.left_out; }

 private:
  ContextSum frames_;
  ClockGlobs globs_;
  LatencySum latencies_;
  TraceSet traces_;
  LockSum locks_;
};

inline constexpr char kTraceLeftOut[] =
    "A thread's trace was left out, since later ones have 16 million events. --run and --dump "
    "choose earlier ones from a profile that was not merged.";

}  // namespace pathprof
