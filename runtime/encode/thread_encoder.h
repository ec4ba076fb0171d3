// Encodes what is new in each thread's call tree, and marks it written. See run_encoder.h.
#pragma once

#include <stdint.h>

#include "proto/constants.h"
#include "runtime/abi/state.h"
#include "runtime/base/lock_free.h"
#include "runtime/encode/file_encoder.h"
#include "runtime/encode/run.h"

namespace pathprof::rt {

template <typename Memory, typename Pages>
class ThreadEncoder {
 public:
  static constexpr uint32_t kMinorVersion = 1;

  ThreadEncoder(const Encoding<Memory, Pages>& to, Run<Pages>& run)
      : to_(to), memory_(to.memory), run_(run), wire_(run.wire) {}

  // `make_room()` comes before each packet, and returns whether to go on.
  template <typename MakeRoom>
  void encode(MakeRoom make_room) {
    for (ThreadProfile* profile = memory_.at(load(to_.process.profiles)); profile != nullptr;
         profile = memory_.at(profile->next)) {
      if (!to_.includes(*profile)) continue;
      Record* rest = load(profile->records);
      do {
        if (!make_room()) return;
        rest = thread(*profile, rest);
      } while (rest != nullptr);
    }
  }

 private:
  using Context = schema::Context;
  using Record = abi::Record;

#define PATHPROF_FIGURE_FIELD(name) Context::name,
  static constexpr Context::Field kFieldOfFigure[] = {PATHPROF_FIGURES(PATHPROF_FIGURE_FIELD)};
#undef PATHPROF_FIGURE_FIELD

  // In a record's `number`, until it is given one.
  static constexpr uint32_t kWanted = UINT32_MAX;

  // About what a context takes, at most.
  static constexpr size_t kContextBytes = 64;

  static constexpr size_t kBatch = 32;

  // Calls `visit(figure, its field)`.
  template <typename Visit>
  void eachFigure(Record& record, Visit visit) {
    for (unsigned i = 0; i < kCommonFigures; i++) visit(record.figures[i], kFieldOfFigure[i]);
    RareFields* rare = memory_.at(load(record.rare));
    for (unsigned i = kCommonFigures; rare != nullptr && i < kFigureCount; i++) {
      visit(rare->figures[i - kCommonFigures], kFieldOfFigure[i]);
    }
  }

  [[gnu::always_inline]] bool hasNews(Record& record) {
    const abi::Frame* frame = memory_.at(record.frame);
    bool news = frame != nullptr && load(frame->calls) > record.written_calls;
    eachFigure(record, [&](uint64_t& figure, unsigned /*field*/) { news |= load(figure) != 0; });
    return news;
  }

  // Returns how many of the record and its ancestors were not yet wanted.
  size_t want(Record& record) {
    size_t marked = record.number != kWanted ? 1 : 0;
    record.number = kWanted;
    for (Record* above = memory_.at(record.parent); above != nullptr && above->number != kWanted;
         above = memory_.at(above->parent)) {
      above->number = kWanted, marked++;
    }
    return marked;
  }

  // A large tree is not in the cache, and going over it is most of a periodic write's pause. So its
  // records are taken in batches, whose misses overlap. Returns how many it took from `list`.
  size_t takeBatch(Record*& list, Record* (&batch)[kBatch]) {
    size_t size = 0;
    for (Record* record; size < kBatch && (record = memory_.at(list)) != nullptr; size++) {
      // The list runs backwards through memory.
      const uintptr_t further_on = reinterpret_cast<uintptr_t>(record) - kBatch * sizeof(Record);
      for (size_t at = 0; at < sizeof(Record); at += 64) {
        Pages::prefetch(reinterpret_cast<const void*>(further_on + at));
      }
      Pages::prefetch(record->frame);
      batch[size] = record;
      list = record->next;
    }
    return size;
  }

  // Lists the records that have news, and their ancestors, children first. Returns null or, if they
  // are too many for one packet, the part of the list that must be gone over again.
  Record* choose(Record* list, List<Record*, Pages>& chosen) {
    Record* rest = nullptr;
    Record* batch[kBatch];
    size_t wanted = 0;
    for (size_t size; (size = takeBatch(list, batch)) != 0;) {
      for (size_t i = 0; i < size; i++) {
        Record& record = *batch[i];
        if (record.number != kWanted &&
            (rest != nullptr || !hasNews(record) || !to_.isListed(record))) {
          continue;
        }
        wanted += want(record);
        if (!chosen.add(&record)) return wire_.fail(), nullptr;
        if (rest == nullptr && wanted * kContextBytes >= run_.figure_bytes) rest = record.next;
      }
    }
    return rest;
  }

  // Writes one packet, and returns as `choose` does.
  Record* thread(ThreadProfile& profile, Record* list) {
    records_.clear();
    Record* const rest = choose(list, records_);
    if (wire_.failed()) return nullptr;
    const size_t chosen = records_.count();
    const uint64_t threads = run_.takings.takeNew(profile.threads, profile.written_threads);
    const uint64_t cpu_ns = run_.takings.takeNew(profile.cpu_ns, profile.written_cpu_ns);
    if (chosen != 0 || threads != 0 || cpu_ns != 0) {
      wire_.nest(schema::Profile::kPacket, [&] {
        wire_.nest(schema::Packet::kThread, [&] {
          describe(profile, threads, cpu_ns);
          if (chosen != 0) yardstick(profile);
          for (size_t number = 0; number < chosen; number++) {
            Record& record = *records_[chosen - 1 - number];
            record.number = number;
            wire_.nest(schema::Thread::kContexts, [&] { context(record); });
          }
        });
      });
    }
    return rest;
  }

  void describe(const ThreadProfile& profile, uint64_t threads, uint64_t cpu_ns) {
    to_.threadName(schema::Thread::kName, profile);
    wire_.number(schema::Thread::kTid, profile.tid);
    wire_.number(schema::Thread::kThreads, threads);
    wire_.number(schema::Thread::kMain, profile.main);
    wire_.number(schema::Thread::kCpuNs, cpu_ns);
  }

  // Only the ratio of the two matters, and each run needs it. So these are not cleared.
  void yardstick(const ThreadProfile& profile) {
    const uint64_t ns = load(profile.yardstick_ns);
    const uint64_t instructions = load(profile.yardstick_instructions);
    wire_.number(schema::Thread::kYardstickNs, ns);
    wire_.number(schema::Thread::kYardstickInstructions, instructions);
  }

  void context(Record& record) {
    if (const Record* parent = memory_.at(record.parent)) {
      wire_.number(Context::kParent, parent->number);
    }
    to_.identify(record);
    wantCallee(to_, record);
    wire_.number(Context::kLeaky, record.leaky);
    const abi::Frame* frame = memory_.at(record.frame);
    Takings<Pages>& takings = run_.takings;
    const uint64_t calls =
        frame != nullptr ? takings.takeNew(frame->calls, record.written_calls) : 0;
    run_.has_counts |= calls != 0;
    wire_.number(Context::kCalls, calls);
    eachFigure(record, [&](uint64_t& figure, unsigned field) {
      if (load(figure) != 0) wire_.number(field, takings.takeSum(figure));
    });
    wire_.number(Context::kLongestNs, takings.takeMaximum(record.longest_ns));
  }

  const Encoding<Memory, Pages>& to_;
  Memory& memory_;
  Run<Pages>& run_;
  Wire<Pages>& wire_;
  List<Record*, Pages> records_;
};

}  // namespace pathprof::rt
