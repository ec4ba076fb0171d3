// Encodes what PATHPROF_CLOCK recorded, and marks it written. See run_encoder.h.
#pragma once

#include <stdint.h>

#include "runtime/abi/journal.h"
#include "runtime/encode/frame_table.h"
#include "runtime/encode/miss.h"

namespace pathprof::rt {

template <typename Memory, typename Pages>
void encodeGlobs(const Encoding<Memory, Pages>& to) {
  using Fields = schema::ClockGlob;
  constexpr unsigned kMostMisses = 16;
  to.each(to.process.globs, [&](const Glob& glob) {
    to.packet(schema::Packet::kClockGlob, [&] {
      to.bytes(Fields::kGlob, glob.text);
      to.wire.number(Fields::kMatched, load(glob.has_frames) != 0);
      unsigned misses = 0;
      to.each(glob.matches, [&](const Match& match) {
        const uint64_t flags = load(match.flags);
        if (!isMiss(flags) || ++misses > kMostMisses) return;
        to.wire.nest(Fields::kMisses, [&] {
          to.bytes(Fields::Miss::kName, match.name);
          to.wire.number(Fields::Miss::kReason, static_cast<uint64_t>(reasonOfMiss(flags)));
        });
      });
      to.wire.number(Fields::kMoreMisses, misses > kMostMisses);
      to.wire.number(Fields::kSomeLackTimers, load(to.process.some_lack_timers) != 0);
    });
  });
}

// Writes one packet, or none if there is nothing new.
template <typename Memory, typename Pages>
class LatencyEncoder {
 public:
  LatencyEncoder(const Encoding<Memory, Pages>& to, const ThreadProfile& profile,
                 const ChosenFrame& chosen)
      : to_(to), wire_(to.wire), profile_(profile), chosen_(chosen), frames_(to) {}

  [[gnu::noinline]] void encode(Latency& latency) {
    unlessEmpty([&] {
      to_.packet(schema::Packet::kLatency, [&] {
        wire_.fixed(Fields::kModule, chosen_.module);
        wire_.number(Fields::kBody, chosen_.body);
        wire_.number(Fields::kSlot, chosen_.slot);
        to_.each(latency.bands, [&](Band& each) { band(each); });
        wire_.number(Fields::kTotalNs, take(latency.total_ns));
        wire_.number(Fields::kLongestNs, to_.takings.takeMaximum(latency.longest_ns));
        for (SlowCall*& call : latency.slowest) {
          if (SlowCall* usable = to_.memory.at(load(call))) slowCall(*usable);
        }
        frames_.write(Fields::kFrames);
        if (chosen_.graph != 0) wire_.always(Fields::kGraph, chosen_.graph - 1);
      });
    });
  }

 private:
  using Fields = schema::Latency;
  using Work = Fields::Work;

  static_assert(Work::Share::kTicks - Work::Share::kNs == kShareTicks - kShareNs);

  uint64_t take(Tally& tally) { return to_.takings.takeNew(tally.value, tally.written); }

  template <typename Write>
  void unlessEmpty(Write write) {
    const size_t start = wire_.size(), taken = to_.takings.count();
    write();
    if (to_.takings.count() == taken) wire_.shortenTo(start);
  }

  void band(Band& band) {
    for (uint64_t i = 0; i < kBucketsPerBand; i++) {
      const uint64_t calls = take(band.buckets[i]);
      if (calls == 0) continue;
      wire_.always(Fields::kBuckets, band.key * kBucketsPerBand + i);
      wire_.always(Fields::kCalls, calls);
    }
    unlessEmpty([&] {
      wire_.nest(Fields::kBands, [&] {
        wire_.number(Fields::Band::kBand, band.key);
        wire_.nest(Fields::Band::kWork, [&] { workOf(band); });
      });
    });
  }

  void workOf(Band& band) {
    wire_.number(Work::kCalls, take(band.calls));
    uint64_t ns = 0;
    to_.each(band.shares, [&](BandShare& sum) {
      const size_t taken = to_.takings.count();
      Share news;
      news.frame = sum.frame;
      for (unsigned i = 0; i < kShareFigures; i++) news.figures[i] = take(sum.figures[i]);
      if (to_.takings.count() != taken) ns += share(news);
    });
    wire_.number(Work::kNs, ns);
    wire_.number(Work::kCountedCalls, take(band.counted_calls));
    previous_counter_ = 0;
    wire_.nest(Work::kCounts, [&] {
      to_.each(band.counts, [&](BandCount& sum) { count(sum.place, take(sum.count)); });
    });
  }

  // Returns its time.
  [[gnu::noinline]] uint64_t share(Share& share) {
    const abi::Record* frame = to_.memory.at(share.frame);
    if (frame != nullptr && frame->kind == RecordKind::kDissolved) share.figures[kShareCalls] = 0;
    wire_.nest(Work::kShares, [&] {
      wire_.number(Work::Share::kFrame, frames_.indexOf(share.frame));
      for (unsigned i = 0; i < kShareFigures; i++)
        wire_.number(Work::Share::kNs + i, share.figures[i]);
    });
    return share.figures[kShareNs];
  }

  [[gnu::noinline]] void count(PathPlace place, uint64_t count) {
    using Counts = schema::Counts;
    if (count == 0) return;
    if (place.is_keyed == 0) {
      wire_.always(Counts::kGaps, place.index - previous_counter_);
      wire_.always(Counts::kValues, count);
      previous_counter_ = place.index;
      return;
    }
    wire_.nest(Counts::kKeyed, [&] {
      wire_.number(Counts::Keyed::kTable, chosen_.table - 1);
      wire_.number(Counts::Keyed::kKey, place.index);
      wire_.number(Counts::Keyed::kCount, count);
    });
  }

  // One that is being replaced just now is not among the slowest any more.
  void slowCall(SlowCall& place) {
    const uint64_t version = load(place.version), count_limit = load(place.count_limit);
    SlowCall call;
    Pages::copy(&call, &place, sizeof call);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    if (version % 2 != 0 || load(place.version) != version) return;
    if (to_.takings.takeNew(version, place.written_version) == 0) return;
    wire_.nest(Fields::kSlowest, [&] {
      wire_.number(Fields::Call::kStartUnixNs, to_.unixTimeOf(call.start_ns));
      wire_.number(Fields::Call::kFrame, frames_.indexOf(call.frame));
      wire_.nest(Fields::Call::kWork, [&] { workOf(call, count_limit); });
      wire_.number(Fields::Call::kPid, to_.process.pid);
      wire_.fixed(Fields::Call::kProcessId, to_.process.id);
      wire_.number(Fields::Call::kTid, call.tid);
      to_.threadName(Fields::Call::kThreadName, profile_);
    });
  }

  void workOf(SlowCall& call, uint64_t count_limit) {
    wire_.number(Work::kCalls, 1);
    wire_.number(Work::kNs, call.ns);
    for (uint32_t i = 0; i < call.share_count && i < kSharesOfSlowCall; i++) share(call.shares[i]);
    if (count_limit == 0 || count_limit > kCountsOfSlowCall + 1) return;
    wire_.number(Work::kCountedCalls, 1);
    previous_counter_ = 0;
    wire_.nest(Work::kCounts, [&] {
      for (uint64_t i = 0; i + 1 < count_limit; i++)
        count(call.counts[i].place, call.counts[i].count);
    });
  }

  const Encoding<Memory, Pages>& to_;
  Wire<Pages>& wire_;
  const ThreadProfile& profile_;
  const ChosenFrame& chosen_;
  FrameTable<Memory, Pages> frames_;
  uint64_t previous_counter_ = 0;
};

}  // namespace pathprof::rt
