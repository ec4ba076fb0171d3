// Figures that should agree, such as a call's length and the sum of its shares, are not compared:
// threads go on while they are written, and a run is not worth losing for that.
#include "tools/format/timing_check.h"

#include <algorithm>

#include "tools/format/frame_references.h"
#include "tools/format/latency_buckets.h"

namespace pathprof {
namespace {

template <typename Message>
absl::Status finishCheck(Message& message, const TimingScope& scope) {
  message.DiscardUnknownFields();
  bool in_range = true;
  renumberFrames(message, [&](uint32_t frame) {
    in_range &= frame < scope.frames;
    return frame;
  });
  return in_range ? absl::OkStatus() : absl::DataLossError("a frame is out of range");
}

template <typename Message>
void giveProcess(Message& message, const proto::Header& header) {
  if (message.process_id() == 0) message.set_process_id(header.process_id());
  if (message.pid() == 0) message.set_pid(header.pid());
}

absl::Status checkWork(const proto::Latency::Work& work, const KnownModule& module,
                       UnknownItems& unknowns) {
  unknowns.checkFields(work);
  unknowns.checkFields(work.counts());
  for (const proto::Latency::Work::Share& share : work.shares()) unknowns.checkFields(share);
  return checkCounts(work.counts(), module, unknowns);
}

const char* faultOfLatency(const proto::Latency& latency, const proto::Description& code) {
  const auto within = [](uint32_t index, int size) { return index < static_cast<uint32_t>(size); };
  if (!within(latency.body(), code.bodies_size())) return "a latency's body is out of range";
  const proto::Body& body = code.bodies(static_cast<int>(latency.body()));
  if (!within(latency.slot(), body.slots_size())) return "a latency's slot is out of range";
  const proto::Slot::Kind kind = body.slots(static_cast<int>(latency.slot())).kind();
  if (kind != proto::Slot::OWN && kind != proto::Slot::INLINED) {
    return "a latency is of no function's frame";
  }
  if (latency.has_graph() && !within(latency.graph(), code.functions_size())) {
    return "a latency's graph is out of range";
  }
  if (latency.buckets_size() != latency.calls_size()) return "buckets and calls differ in number";
  for (const uint32_t bucket : latency.buckets()) {
    if (bucket > kLastBucket) return "a bucket is out of range";
  }
  for (const proto::Latency::Band& band : latency.bands()) {
    if (band.band() > kLastBucket / kBucketsPerBand) return "a band is out of range";
  }
  return nullptr;
}

void checkWait(proto::LockWaits::Wait& wait, UnknownItems& unknowns) {
  unknowns.checkFields(wait);
  unknowns.checkFields(wait.lock());
  if (!unknowns.checkValue(wait.kind(), proto::LockWaits::Wait::Kind_IsValid)) wait.clear_kind();
}

// Leaves the other events at their times. Returns false if one is past the end of time.
bool dropUnknownEvents(proto::Trace& trace, UnknownItems& unknowns) {
  uint64_t now = trace.start_unix_ns();
  uint64_t last_kept = now;
  int kept = 0;
  for (int i = 0; i < trace.kinds_size(); ++i) {
    if (__builtin_add_overflow(now, trace.gaps_ns(i), &now)) return false;
    if (!unknowns.checkValue(trace.kinds(i), proto::Trace::Kind_IsValid)) continue;
    trace.set_kinds(kept, trace.kinds(i));
    trace.set_event_frames(kept, trace.event_frames(i));
    trace.set_gaps_ns(kept, now - std::exchange(last_kept, now));
    trace.set_amounts(kept++, trace.amounts(i));
  }
  trace.mutable_kinds()->Truncate(kept);
  trace.mutable_event_frames()->Truncate(kept);
  trace.mutable_gaps_ns()->Truncate(kept);
  trace.mutable_amounts()->Truncate(kept);
  trace.set_end_unix_ns(std::max(trace.end_unix_ns(), now));
  return true;
}

}  // namespace

absl::Status checkTiming(proto::Latency& latency, const TimingScope& scope) {
  const auto found = scope.modules.find(latency.module());
  if (found == scope.modules.end()) return unknownModule(latency.module());
  const KnownModule& module = *found->second;
  if (const char* fault = faultOfLatency(latency, *module.description)) {
    return absl::DataLossError(fault);
  }
  absl::Status status;
  for (const proto::Latency::Band& band : latency.bands()) {
    scope.unknowns.checkFields(band);
    status.Update(checkWork(band.work(), module, scope.unknowns));
  }
  for (proto::Latency::Call& call : *latency.mutable_slowest()) {
    scope.unknowns.checkFields(call);
    giveProcess(call, scope.header);
    status.Update(checkWork(call.work(), module, scope.unknowns));
  }
  return status.ok() ? finishCheck(latency, scope) : status;
}

absl::Status checkTiming(proto::Trace& trace, const TimingScope& scope) {
  const int events = trace.kinds_size();
  if (trace.event_frames_size() != events || trace.gaps_ns_size() != events ||
      trace.amounts_size() != events) {
    return absl::DataLossError("a trace's kinds, frames, gaps and amounts differ in number");
  }
  if (std::ranges::count(trace.kinds(), proto::Trace::LOCK_WAIT) != trace.waits_size()) {
    return absl::DataLossError("a trace's waits and their events differ in number");
  }
  if (trace.open_frames_size() != trace.open_unix_ns_size()) {
    return absl::DataLossError("a trace's open calls and their times differ in number");
  }
  if (!dropUnknownEvents(trace, scope.unknowns)) {
    return absl::DataLossError("an event's time is out of range");
  }
  for (proto::LockWaits::Wait& wait : *trace.mutable_waits()) checkWait(wait, scope.unknowns);
  if (trace.has_open_wait()) checkWait(*trace.mutable_open_wait(), scope.unknowns);
  giveProcess(trace, scope.header);
  return finishCheck(trace, scope);
}

absl::Status checkTiming(proto::LockWaits& waits, const TimingScope& scope) {
  for (proto::LockWaits::Wait& wait : *waits.mutable_waits()) checkWait(wait, scope.unknowns);
  giveProcess(waits, scope.header);
  return finishCheck(waits, scope);
}

}  // namespace pathprof
