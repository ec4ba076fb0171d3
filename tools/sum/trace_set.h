// Traces cannot be summed, so they are kept as they are. Like a thread's ring, a set has a bounded
// size and keeps the latest: the trace that ended first goes, as long as the rest still fill it.
// That leaves the same traces in whatever order and grouping they are added.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <tuple>

#include "proto/profile.pb.h"

namespace pathprof {

inline constexpr uint64_t kMaxTraceEvents = uint64_t{1} << 24;

// The zero of --from and --to: when the first of their processes began.
uint64_t originOfTraces(std::span<const proto::Trace> traces);

class TraceSet {
 public:
  TraceSet() = default;
  explicit TraceSet(uint64_t most_events) : most_events_(most_events) {}

  void add(proto::Trace trace);

  // In the order of their ends.
  void forEach(const std::function<void(proto::Trace)>& visit) const;

  uint64_t events() const { return events_; }

  uint64_t left_out = 0;  // Traces.

 private:
  using Key = std::tuple<uint64_t, uint64_t, uint32_t, uint64_t, uint32_t, std::string>;

  std::multimap<Key, proto::Trace> traces_;
  uint64_t events_ = 0;
  uint64_t most_events_ = kMaxTraceEvents;
};

}  // namespace pathprof
