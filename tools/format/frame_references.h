// The fields of the packets Latency, Trace and LockWaits that are indices into their `frames`.
#pragma once

#include "proto/profile.pb.h"

namespace pathprof {

// Each replaces every such index by `renumber(index)`.

template <typename Renumber>
void renumberFrames(proto::Latency::Work& work, const Renumber& renumber) {
  for (auto& share : *work.mutable_shares()) share.set_frame(renumber(share.frame()));
}

template <typename Renumber>
void renumberFrames(proto::Latency& latency, const Renumber& renumber) {
  for (auto& band : *latency.mutable_bands()) renumberFrames(*band.mutable_work(), renumber);
  for (auto& call : *latency.mutable_slowest()) {
    call.set_frame(renumber(call.frame()));
    renumberFrames(*call.mutable_work(), renumber);
  }
}

template <typename Renumber>
void renumberFrames(proto::LockWaits::Wait& wait, const Renumber& renumber) {
  wait.set_frame(renumber(wait.frame()));
  if (wait.has_releaser_frame()) wait.set_releaser_frame(renumber(wait.releaser_frame()));
}

template <typename Renumber>
void renumberFrames(proto::LockWaits& waits, const Renumber& renumber) {
  for (auto& wait : *waits.mutable_waits()) renumberFrames(wait, renumber);
}

template <typename Renumber>
void renumberFrames(proto::Trace& trace, const Renumber& renumber) {
  for (uint32_t& frame : *trace.mutable_event_frames()) frame = renumber(frame);
  for (auto& wait : *trace.mutable_waits()) renumberFrames(wait, renumber);
  for (uint32_t& frame : *trace.mutable_open_frames()) frame = renumber(frame);
  if (trace.has_open_wait()) renumberFrames(*trace.mutable_open_wait(), renumber);
  trace.set_last_frame(renumber(trace.last_frame()));
}

}  // namespace pathprof
