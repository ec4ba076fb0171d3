// Encodes what a process has recorded since its last run as a new run (proto/profile.proto), or as
// several if it is large, and marks it written. What could not be appended stays for the next time.
//
// The runtime uses it on its own memory, and the tools on a copy of a live file. So every pointer
// goes through `memory.at(pointer, count)`, which gives a usable one, or null for a bad one.
#pragma once

#include <stdint.h>

#include "proto/constants.h"
#include "runtime/abi/state.h"
#include "runtime/base/lock_free.h"
#include "runtime/base/text.h"
#include "runtime/encode/file_encoder.h"
#include "runtime/encode/journal_encoder.h"
#include "runtime/encode/run.h"
#include "runtime/encode/thread_encoder.h"
#include "runtime/encode/trouble_text.h"

namespace pathprof::rt {

// `Output` has two functions:
//   hasModules(sum_of_ids)  whether the next run can leave its modules out, as EarlierModules;
//   append(run)             returns false if the run's figures are to be kept. It is given a run
//                           that has failed too.
// `Threads` encodes the part whose layout has changed between releases.
template <typename Memory, typename Pages, typename Output,
          typename Threads = ThreadEncoder<Memory, Pages>>
class RunEncoder {
 public:
  RunEncoder(Memory& memory, Process& process, Run<Pages>& run, Output& output)
      : memory_(memory),
        process_(process),
        run_(run),
        wire_(run.wire),
        output_(output),
        to_{memory, process, nullptr, run.wire, run.takings, run.piece} {}

  void encode(Ending ending, uint64_t now_ns) {
    to_.modules = load(process_.modules);
    to_.each(to_.modules, [&](Module& module) { sum_of_ids_ += module.key; });
    end_unix_ns_ = run_.unix_ns != 0 ? run_.unix_ns : to_.unixTimeOf(now_ns);
    beginRun(run_.piece.is_first ? now_ns : 0);
    to_.each(to_.modules, [&](Module& module) { counts(module); });
    const auto make_room = [&] { return makeRoom(); };
    Threads(to_, run_).encode(make_room);
    if constexpr (Threads::kMinorVersion > 0) encodeJournals(to_, now_ns, make_room);
    if (!is_stopped_) endRun(ending);
  }

 private:
  using Packet = schema::Packet;
  using Header = schema::Header;
  using Counts = schema::Counts;

  static constexpr unsigned kPacket = schema::Profile::kPacket;
  static constexpr uint32_t kMajorVersion = 1;
  static constexpr Packet::Field kRequired[] = {Packet::kModule, Packet::kCounts, Packet::kThread};

  void beginRun(uint64_t now_ns) {
    const bool has_earlier_modules = output_.hasModules(sum_of_ids_);
    wire_.nest(kPacket, [&] { wire_.bytes(Packet::kMagic, "PATHPROF", 8); });
    to_.packet(Packet::kHeader, [&] {
      header(now_ns);
      if (has_earlier_modules) wire_.number(Header::kRequiredPackets, Packet::kEarlierModules);
    });
    if (has_earlier_modules) {
      to_.packet(Packet::kEarlierModules,
                 [&] { wire_.fixed(schema::EarlierModules::kSumOfIds, sum_of_ids_); });
    } else {
      schemaAndModules();
    }
    figures_start_ = wire_.size();
  }

  void endRun(Ending ending) {
    encodeFiles(to_);
    encodeGlobs(to_);
    notes();
    to_.packet(Packet::kEnding, [&] {
      wire_.number(schema::Ending::kKind, static_cast<uint64_t>(ending.kind));
      wire_.number(schema::Ending::kCode, static_cast<int64_t>(ending.code));
    });
    const uint32_t crc = wire_.crc32();
    to_.packet(Packet::kTrailer, [&] { wire_.fixed(schema::Trailer::kCrc32, crc); });
    run_.ending = ending;
    is_stopped_ = !output_.append(run_);
    is_stopped_ ? run_.takings.giveBack() : run_.takings.keep();
    wire_.shortenTo(0);
  }

  // Comes before each packet of figures. Returns false once a run could not be appended.
  [[gnu::noinline]] bool makeRoom() {
    if (!is_stopped_ && wire_.size() - figures_start_ >= run_.figure_bytes) {
      endRun({EndingKind::kDump, 0});
      if (!is_stopped_) beginRun(/*now_ns=*/0);
    }
    return !is_stopped_;
  }

  const char* letters(Bytes value) {
    return memory_.at(static_cast<const char*>(value.data), value.size);
  }

  void header(uint64_t now_ns) {
    wire_.number(Header::kMajorVersion, kMajorVersion);
    wire_.number(Header::kMinorVersion, Threads::kMinorVersion);
    wire_.bytes(Header::kWriterVersion, PATHPROF_VERSION, sizeof PATHPROF_VERSION - 1);
    for (const Packet::Field type : kRequired) wire_.number(Header::kRequiredPackets, type);
    if constexpr (Threads::kMinorVersion > 0) {
      if (load(process_.has_estimates) != 0)
        wire_.number(Header::kRequiredPackets, Packet::kEstimated);
    }
    to_.bytes(Header::kProgram, process_.program);
    if (const char* arguments = letters(process_.arguments)) {
      for (uint64_t start = 0, at = 0; at < process_.arguments.size; at++) {
        if (arguments[at] != '\0') continue;
        wire_.bytes(Header::kArguments, arguments + start, at - start);
        start = at + 1;
      }
    }
    to_.bytes(Header::kHost, process_.host);
    wire_.number(Header::kPid, process_.pid);
    wire_.fixed(Header::kBuildId, sum_of_ids_);
    wire_.fixed(Header::kProcessId, process_.id);
    wire_.number(Header::kSequence, process_.sequence);
    wire_.number(Header::kStartUnixNs, process_.start_unix_ns);
    const uint64_t wall_ns = run_.takings.takeNew(now_ns, process_.written_until_ns);
    wire_.number(Header::kWallNs, wall_ns);
    wire_.number(Header::kTickNs, process_.tick_ns);
    wire_.number(Header::kClockCostNs, process_.clock_cost_ns);
    if constexpr (Threads::kMinorVersion > 0) {
      if (wall_ns == 0 && process_.sequence != 0) run_.continuations++;
      wire_.number(Header::kEndUnixNs, end_unix_ns_);
      wire_.number(Header::kContinuations, run_.continuations);
    }
  }

  void schemaAndModules() {
    wire_.nest(kPacket, [&] { to_.bytes(Packet::kSchema, process_.schema); });
    to_.each(to_.modules, [&](Module& module) {
      to_.packet(Packet::kModule, [&] {
        wire_.fixed(schema::Module::kId, module.key);
        to_.bytes(schema::Module::kDescription, module.description);
      });
    });
  }

  // Each thread can have a million keyed counts, so each has a packet for them.
  void counts(Module& module) {
    CounterBlock* blocks = load(module.blocks);
    countsPacket(module, [&] { plainCounts(blocks, module.plain_counters); });
    to_.each(blocks, [&](CounterBlock& block) {
      if (!run_.piece.has(block.thread)) return;
      countsPacket(
          module, [&] { to_.each(block.keyed, [&](KeyedRecord& record) { keyedCount(record); }); });
    });
  }

  // Leaves no packet if `fill` finds nothing new.
  template <typename Fill>
  void countsPacket(const Module& module, Fill fill) {
    if (!makeRoom()) return;
    const size_t start = wire_.size(), taken = run_.takings.count();
    to_.packet(Packet::kCounts, [&] {
      wire_.fixed(Counts::kModule, module.key);
      fill();
    });
    if (run_.takings.count() == taken) return wire_.shortenTo(start);
    run_.has_counts = true;
  }

  // The threads' counters are summed a window at a time, on the stack. Protobuf joins the pieces of
  // a packed field.
  void plainCounts(CounterBlock* blocks, uint64_t size) {
    constexpr uint64_t kWindow = 256;
    uint64_t previous = 0;
    for (uint64_t start = 0; start < size; start += kWindow) {
      const uint64_t width = size - start < kWindow ? size - start : kWindow;
      const size_t taken = run_.takings.count();
      uint64_t sums[kWindow];
      if (!sumWindow(blocks, start, width, sums)) return;
      if (run_.takings.count() == taken) continue;
      wire_.nest(Counts::kGaps, [&] {
        for (uint64_t i = 0; i < width; i++) {
          if (sums[i] != 0) wire_.element(start + i - previous), previous = start + i;
        }
      });
      wire_.nest(Counts::kValues, [&] {
        for (uint64_t i = 0; i < width; i++) {
          if (sums[i] != 0) wire_.element(sums[i]);
        }
      });
    }
  }

  // Returns false, and sets no sums, if no block has those counters.
  bool sumWindow(CounterBlock* blocks, uint64_t start, uint64_t width, uint64_t* sums) {
    bool any = false;
    to_.each(blocks, [&](CounterBlock& block) {
      if (!run_.piece.has(block.thread)) return;
      const uint64_t* counters = memory_.at(offsetBy(block.counters, start), width);
      uint64_t* written = memory_.at(offsetBy(block.written, start), width);
      if (counters == nullptr || written == nullptr) return;
      for (uint64_t i = 0; i < width; i++) {
        sums[i] = (any ? sums[i] : 0) + run_.takings.takeNew(counters[i], written[i]);
      }
      any = true;
    });
    return any;
  }

  // For a pointer that has not been checked, and may point anywhere.
  static uint64_t* offsetBy(const uint64_t* words, uint64_t count) {
    return reinterpret_cast<uint64_t*>(reinterpret_cast<uintptr_t>(words) + count * sizeof *words);
  }

  void keyedCount(KeyedRecord& record) {
    const uint64_t* counter = memory_.at(record.count);
    const uint64_t count = counter == nullptr ? 0 : run_.takings.takeNew(*counter, record.written);
    if (count == 0) return;
    wire_.nest(Counts::kKeyed, [&] {
      const Address* target = memory_.at(record.target);
      wire_.number(Counts::Keyed::kTable, record.table);
      wire_.number(Counts::Keyed::kKey, record.key);
      wire_.number(Counts::Keyed::kCount, count);
      wire_.fixed(Counts::Keyed::kTarget, target == nullptr ? 0 : load(target->name_hash));
    });
  }

  void notes() {
    for (unsigned trouble = 0; trouble < kTroubleCount; trouble++) {
      if ((load(process_.troubles) >> trouble & 1) == 0) continue;
      const char* text = describe(static_cast<Trouble>(trouble));
      to_.packet(Packet::kNote, [&] { wire_.bytes(schema::Note::kText, text, length(text)); });
    }
  }

  Memory& memory_;
  Process& process_;
  Run<Pages>& run_;
  Wire<Pages>& wire_;
  Output& output_;
  Encoding<Memory, Pages> to_;
  uint64_t sum_of_ids_ = 0;
  uint64_t end_unix_ns_ = 0;
  size_t figures_start_ = 0;
  bool is_stopped_ = false;
};

}  // namespace pathprof::rt
