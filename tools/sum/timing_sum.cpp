#include "tools/sum/timing_sum.h"

#include <algorithm>
#include <utility>

#include "tools/format/frame_references.h"

namespace pathprof {
namespace {

template <typename Message>
Message renumbered(Message message, const std::vector<uint32_t>& numbers) {
  renumberFrames(message, [&](uint32_t frame) { return numbers[frame]; });
  return message;
}

template <typename Message>
void noteFrames(Message& message, ContextSum::Numbers& used) {
  renumberFrames(message, [&](uint32_t frame) { return used.try_emplace(frame).first->first; });
}

template <typename Message>
void giveFinalNumbers(Message& message, const ContextSum::Numbers& numbers) {
  renumberFrames(message, [&](uint32_t frame) { return numbers.at(frame); });
  if constexpr (!std::is_same_v<Message, proto::Trace>) sortByFrames(message);
}

}  // namespace

void TimingSum::add(const DecodedTimings& decoded, uint64_t weight) {
  const auto in_sum = [&](const auto& packet) {
    return renumbered(*packet.message, frames_.add(packet.frames, 1));
  };
  for (const proto::ClockGlob* glob : decoded.globs) addClockGlob(globs_, *glob);
  for (const auto& packet : decoded.latencies) latencies_.add(in_sum(packet), weight);
  for (const auto& packet : decoded.traces) traces_.add(in_sum(packet));
  for (const auto& packet : decoded.lock_waits) locks_.add(in_sum(packet), weight);
}

void TimingSum::add(TimingSum other) {
  if (frames_.empty()) std::swap(*this, other);
  const std::vector<uint32_t> numbers = frames_.addCopy(other.frames_);
  for (const auto& [text, glob] : other.globs_) addClockGlob(globs_, glob);
  other.latencies_.forEach(
      [&](proto::Latency each) { latencies_.add(renumbered(std::move(each), numbers), 1); });
  other.traces_.forEach(
      [&](proto::Trace each) { traces_.add(renumbered(std::move(each), numbers)); });
  other.locks_.forEach(
      [&](proto::LockWaits each) { locks_.add(renumbered(std::move(each), numbers), 1); });
  traces_.left_out += other.traces_.left_out;
}

uint64_t TimingSum::writeTo(RunWriter& writer) const {
  uint64_t written = 0;
  const auto write_as = [&](uint32_t type) {
    return [&, type](auto message) {
      ContextSum::Numbers numbers;
      noteFrames(message, numbers);
      frames_.only(numbers).writeTo(*message.mutable_frames());
      giveFinalNumbers(message, numbers);
      written += message.frames_size();
      writer.add(type, message);
    };
  };
  for (const auto& [text, glob] : globs_) writer.add(proto::Packet::kClockGlobFieldNumber, glob);
  latencies_.forEach(write_as(proto::Packet::kLatencyFieldNumber));
  traces_.forEach(write_as(proto::Packet::kTraceFieldNumber));
  locks_.forEach(write_as(proto::Packet::kLockWaitsFieldNumber));
  return written;
}

RecordedTimings TimingSum::record(const absl::flat_hash_map<uint64_t, uint32_t>& index_of) const {
  RecordedTimings recorded;
  for (const auto& [text, glob] : globs_) recorded.clock_globs.push_back(glob);
  latencies_.forEach([&](proto::Latency each) {
    recorded.latencies.push_back({index_of.at(each.module()), std::move(each)});
  });
  traces_.forEach([&](proto::Trace each) { recorded.traces.push_back(std::move(each)); });
  locks_.forEach([&](proto::LockWaits each) { recorded.lock_waits.push_back(std::move(each)); });
  std::ranges::sort(recorded.traces, {}, [](const proto::Trace& trace) {
    return std::tuple(trace.process_id(), trace.tid(), trace.start_unix_ns(), trace.end_unix_ns());
  });

  const auto each_packet = [&](const auto& visit) {
    for (RecordedLatency& each : recorded.latencies) visit(each.figures);
    for (proto::Trace& each : recorded.traces) visit(each);
    for (proto::LockWaits& each : recorded.lock_waits) visit(each);
  };
  ContextSum::Numbers numbers;
  each_packet([&](auto& message) { noteFrames(message, numbers); });
  recorded.frames = frames_.only(numbers).record(index_of);
  each_packet([&](auto& message) { giveFinalNumbers(message, numbers); });
  return recorded;
}

}  // namespace pathprof
