// Encodes what is new in a thread's ring as one packet, and marks it written. See run_encoder.h.
#pragma once

#include <stdint.h>

#include "runtime/abi/journal.h"
#include "runtime/encode/frame_table.h"
#include "runtime/encode/lock_encoder.h"

namespace pathprof::rt {

template <typename Memory, typename Pages>
class TraceEncoder {
 public:
  TraceEncoder(const Encoding<Memory, Pages>& to, ThreadProfile& profile, Journal& journal)
      : to_(to), wire_(to.wire), profile_(profile), journal_(journal), frames_(to) {}

  [[gnu::noinline]] void encode(uint64_t now_ns) {
    const Thread* thread = to_.memory.at(profile_.thread);
    if (thread == nullptr || !takeEvents()) return;
    const bool is_running = to_.memory.at(load(thread->profile)) == &profile_ &&
                            load(thread->state) == ThreadState::kRunning;
    if (!is_running && events_.count() == 0 && dropped_ == 0) return;
    const uint64_t latest_ns = events_.count() != 0 ? events_[0].ns : load(journal_.noted_ns);
    end_ns_ = is_running && now_ns > latest_ns ? now_ns : latest_ns;
    start_ns_ = end_ns_ - to_.takings.takeNew(end_ns_, journal_.written_ns);
    if (dropped_ != 0) start_ns_ = events_.count() != 0 ? events_[events_.count() - 1].ns : end_ns_;
    to_.packet(schema::Packet::kTrace, [&] {
      describe();
      events();
      if (is_running) whereItIs(*thread, latest_ns > start_ns_ ? latest_ns : start_ns_);
      frames_.write(Fields::kFrames);
    });
  }

 private:
  using Fields = schema::Trace;

  // Copies them, the latest first, for the thread goes on. Returns false if there is no ring.
  bool takeEvents() {
    const Ring* ring = to_.memory.at(journal_.ring);
    const uint64_t capacity = ring != nullptr ? ring->capacity : 0;
    const auto address = reinterpret_cast<uintptr_t>(journal_.ring) + sizeof(Ring);
    const Event* places =
        capacity != 0 ? to_.memory.at(reinterpret_cast<Event*>(address), capacity) : nullptr;
    if (places == nullptr) return false;
    uint64_t end = load(ring->count);
    if (load(journal_.end_of_events) < end) end = load(journal_.end_of_events);
    dropped_ = to_.takings.takeNew(end, journal_.written_events);
    const uint64_t oldest = load(ring->count) > capacity ? load(ring->count) - capacity : 0;
    for (uint64_t later_ns = ~uint64_t{0}; dropped_ != 0 && end > oldest; dropped_--) {
      const Event& place = places[--end % capacity];
      Event event = place;
      __atomic_thread_fence(__ATOMIC_ACQUIRE);
      event.ns = load(place.ns);
      if (event.ns > later_ns) break;
      if (!events_.add(event)) return wire_.fail(), false;
      later_ns = event.ns;
    }
    return true;
  }

  void describe() {
    wire_.number(Fields::kPid, to_.process.pid);
    wire_.fixed(Fields::kProcessId, to_.process.id);
    wire_.number(Fields::kSequence, to_.process.sequence);
    wire_.number(Fields::kTid, profile_.tid);
    to_.threadName(Fields::kThreadName, profile_);
    wire_.number(Fields::kMain, profile_.main);
    wire_.number(Fields::kStartUnixNs, to_.unixTimeOf(start_ns_));
    wire_.number(Fields::kEndUnixNs, to_.unixTimeOf(end_ns_));
    wire_.number(Fields::kDropped, dropped_);
    wire_.number(Fields::kTickNs, to_.process.tick_ns);
    wire_.number(Fields::kProcessStartUnixNs, to_.process.start_unix_ns);
  }

  // Writes the wait of an event that has one, and leaves the event with its frame's index in place
  // of a pointer. Returns false for the entry of a library's frame that proved to be none.
  bool resolve(Event& event) {
    abi::Record* frame = event.frame;
    if (event.kind == EventKind::kLockWait) {
      const LockWaits* sum = to_.memory.at(event.waits);
      if (sum == nullptr) return false;
      encodeWait(to_, frames_, Fields::kWaits, *sum, {1, event.amount, event.amount});
      frame = sum->frame;
    } else if (event.kind == EventKind::kEnter || event.kind == EventKind::kUnclocked) {
      const abi::Record* usable = to_.memory.at(frame);
      if (usable == nullptr || usable->kind == RecordKind::kDissolved) return false;
    }
    event.index = frames_.indexOf(frame);
    return true;
  }

  void events() {
    constexpr uint64_t kLeftOut = ~uint64_t{0};
    for (size_t i = events_.count(); i-- > 0;) {
      if (!resolve(events_[i])) events_[i].index = kLeftOut;
    }
    uint64_t previous_ns = start_ns_;
    static_assert(Fields::kEventFrames == Fields::kKinds + 1 &&
                  Fields::kGapsNs == Fields::kKinds + 2 && Fields::kAmounts == Fields::kKinds + 3);
    for (unsigned field = Fields::kKinds; field <= Fields::kAmounts; field++) {
      wire_.nest(field, [&] {
        for (size_t i = events_.count(); i-- > 0;) {
          const Event& event = events_[i];
          if (event.index == kLeftOut) continue;
          const uint64_t gap =
              field == Fields::kGapsNs && event.ns > previous_ns ? event.ns - previous_ns : 0;
          const uint64_t columns[] = {static_cast<uint64_t>(event.kind), event.index, gap,
                                      event.amount};
          wire_.element(columns[field - Fields::kKinds]);
          previous_ns += gap;
        }
      });
    }
  }

  void whereItIs(const Thread& thread, uint64_t since_ns) {
    const bool was_found =
        load(journal_.found_ns) >= since_ns && load(journal_.found_in) != nullptr;
    abi::Record* const last = load(was_found ? journal_.found_in : thread.position);
    wire_.number(Fields::kLastFrame, frames_.indexOf(last));
    const uint64_t off_cpu_ns = load(journal_.unnoted_off_cpu_ns), span_ns = end_ns_ - since_ns;
    wire_.number(Fields::kLastOffCpuNs, off_cpu_ns < span_ns ? off_cpu_ns : span_ns);

    abi::Record* pointer = last;
    for (const abi::Record* open; (open = to_.memory.at(pointer)) != nullptr;
         pointer = open->parent) {
      const uint64_t entered_ns = load(open->entered_ns);
      if (open->clocked == 0 || entered_ns == 0 || entered_ns > end_ns_ ||
          open->kind == RecordKind::kDissolved)
        continue;
      wire_.always(Fields::kOpenFrames, frames_.indexOf(pointer));
      wire_.always(Fields::kOpenUnixNs, to_.unixTimeOf(entered_ns));
    }
    openWait();
  }

  void openWait() {
    const OpenWait& wait = journal_.wait;
    LockWaits sum;
    sum.frame = load(wait.frame);
    if (sum.frame == nullptr || wait.start_ns >= end_ns_) return;
    const Lock* lock = to_.memory.at(load(wait.lock));
    sum.lock = lock != nullptr && lock->key == wait.address ? wait.lock : nullptr;
    sum.use = wait.use;
    sum.releaser = nullptr;
    const uint64_t ns = end_ns_ - wait.start_ns;
    encodeWait(to_, frames_, Fields::kOpenWait, sum, {1, ns, ns}, wait.address);
  }

  const Encoding<Memory, Pages>& to_;
  Wire<Pages>& wire_;
  ThreadProfile& profile_;
  Journal& journal_;
  FrameTable<Memory, Pages> frames_;
  List<Event, Pages> events_;
  uint64_t dropped_ = 0;
  uint64_t start_ns_ = 0, end_ns_ = 0;
};

}  // namespace pathprof::rt
