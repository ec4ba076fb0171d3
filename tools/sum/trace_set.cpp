#include "tools/sum/trace_set.h"

#include <algorithm>
#include <utility>

namespace pathprof {
namespace {

// Its memory, in events.
uint64_t sizeInEvents(const proto::Trace& trace) {
  constexpr uint64_t kEventsInAMessage = 16;
  return trace.kinds_size() + kEventsInAMessage * (trace.waits_size() + 1);
}

}  // namespace

uint64_t originOfTraces(std::span<const proto::Trace> traces) {
  uint64_t origin = UINT64_MAX;
  for (const proto::Trace& trace : traces) {
    origin = std::min(origin, trace.start_unix_ns());
    if (trace.process_start_unix_ns() != 0)
      origin = std::min(origin, trace.process_start_unix_ns());
  }
  return origin;
}

void TraceSet::add(proto::Trace trace) {
  events_ += sizeInEvents(trace);
  Key key = {trace.end_unix_ns(),   trace.process_id(), trace.tid(),
             trace.start_unix_ns(), trace.sequence(),   trace.thread_name()};
  traces_.emplace(std::move(key), std::move(trace));
  while (events_ - sizeInEvents(traces_.begin()->second) >= most_events_) {
    events_ -= sizeInEvents(traces_.begin()->second);
    traces_.erase(traces_.begin());
    ++left_out;
  }
}

void TraceSet::forEach(const std::function<void(proto::Trace)>& visit) const {
  for (const auto& [key, trace] : traces_) visit(trace);
}

}  // namespace pathprof
