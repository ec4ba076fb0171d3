// Encodes what a process has recorded since its last run as a new run (proto/profile.proto), and
// marks it written.
//
// The runtime uses it on its own memory, and the tools on a copy of a live file. So every pointer
// goes through `memory.at(pointer, count)`, which gives a usable one, or null for a bad one.
#pragma once

#include <stdint.h>

#include "proto/constants.h"
#include "runtime/abi/state.h"
#include "runtime/base/lock_free.h"
#include "runtime/base/text.h"
#include "runtime/encode/ending.h"
#include "runtime/encode/thread_encoder.h"
#include "runtime/encode/trouble_text.h"
#include "runtime/encode/wire.h"

namespace pathprof::rt {

// `Threads` encodes the part whose layout has changed between releases.
template <typename Memory, typename Pages, typename Threads = ThreadEncoder<Memory, Pages>>
class RunEncoder {
 public:
  RunEncoder(Memory& memory, Process& process, Wire<Pages>& wire)
      : memory_(memory), process_(process), wire_(wire) {}

  // Returns whether anything was counted since the last run.
  bool encode(Ending ending, uint64_t now_ns) {
    Module* modules = load(process_.modules);
    wire_.nest(kPacket, [&] { wire_.bytes(Packet::kMagic, "PATHPROF", 8); });
    packet(Packet::kHeader, [&] { header(modules, now_ns); });
    wire_.nest(kPacket, [&] { bytes(Packet::kSchema, process_.schema); });
    each(modules, [&](Module& module) {
      packet(Packet::kModule, [&] {
        wire_.fixed(schema::Module::kId, module.key);
        bytes(schema::Module::kDescription, module.description);
      });
    });
    figures(modules);
    notes();
    packet(Packet::kEnding, [&] {
      wire_.number(schema::Ending::kKind, static_cast<uint64_t>(ending.kind));
      wire_.number(schema::Ending::kCode, static_cast<int64_t>(ending.code));
    });
    const uint32_t crc = wire_.crc32();
    packet(Packet::kTrailer, [&] { wire_.fixed(schema::Trailer::kCrc32, crc); });
    return counted_;
  }

  // Marks everything written. What this leaves in the wire is no run.
  void discard(uint64_t now_ns) {
    advance(process_.written_until_ns, now_ns);
    figures(load(process_.modules));
  }

 private:
  using Packet = schema::Packet;
  using Header = schema::Header;
  using Counts = schema::Counts;

  static constexpr unsigned kPacket = schema::Profile::kPacket;
  static constexpr uint32_t kMajorVersion = 1;
  static constexpr Packet::Field kRequired[] = {Packet::kModule, Packet::kCounts, Packet::kThread};

  template <typename Fill>
  void packet(Packet::Field type, Fill fill) {
    wire_.nest(kPacket, [&] { wire_.nest(type, fill); });
  }

  template <typename T, typename Visit>
  void each(T* list, Visit visit) {
    for (T* item = memory_.at(list); item != nullptr; item = memory_.at(item->next)) visit(*item);
  }

  const char* letters(Bytes value) {
    return memory_.at(static_cast<const char*>(value.data), value.size);
  }

  void bytes(unsigned field, Bytes value) {
    if (const char* data = letters(value)) wire_.bytes(field, data, value.size);
  }

  void header(Module* modules, uint64_t now_ns) {
    wire_.number(Header::kMajorVersion, kMajorVersion);
    wire_.number(Header::kMinorVersion, Threads::kMinorVersion);
    wire_.bytes(Header::kWriterVersion, PATHPROF_VERSION, sizeof PATHPROF_VERSION - 1);
    for (const Packet::Field type : kRequired) wire_.number(Header::kRequiredPackets, type);
    bytes(Header::kProgram, process_.program);
    if (const char* arguments = letters(process_.arguments)) {
      for (uint64_t start = 0, at = 0; at < process_.arguments.size; at++) {
        if (arguments[at] != '\0') continue;
        wire_.bytes(Header::kArguments, arguments + start, at - start);
        start = at + 1;
      }
    }
    bytes(Header::kHost, process_.host);
    wire_.number(Header::kPid, process_.pid);
    uint64_t build_id = 0;
    each(modules, [&](Module& module) { build_id += module.key; });
    wire_.fixed(Header::kBuildId, build_id);
    wire_.fixed(Header::kProcessId, process_.id);
    wire_.number(Header::kSequence, process_.sequence);
    wire_.number(Header::kStartUnixNs, process_.start_unix_ns);
    wire_.number(Header::kWallNs, advance(process_.written_until_ns, now_ns));
    wire_.number(Header::kTickNs, process_.tick_ns);
    wire_.number(Header::kClockCostNs, process_.clock_cost_ns);
  }

  void figures(Module* modules) {
    each(modules, [&](Module& module) {
      if (load(module.blocks) != nullptr) packet(Packet::kCounts, [&] { counts(module); });
    });
    counted_ |= Threads(memory_, process_, modules, wire_).encode();
  }

  void counts(Module& module) {
    wire_.fixed(Counts::kModule, module.key);
    CounterBlock* blocks = load(module.blocks);
    plainCounts(blocks, module.plain_counters);
    each(blocks, [&](CounterBlock& block) {
      each(load(block.keyed), [&](KeyedRecord& record) { keyedCount(record); });
    });
  }

  void plainCounts(CounterBlock* blocks, uint64_t size) {
    if (size == 0 || size > UINT32_MAX) return;
    auto* sums = reinterpret_cast<uint64_t*>(Pages::map(size * sizeof(uint64_t)));
    if (sums == nullptr) return;
    uint64_t end = 0;
    each(blocks, [&](CounterBlock& block) {
      const uint64_t* counters = memory_.at(block.counters, size);
      uint64_t* written = memory_.at(block.written, size);
      if (counters == nullptr || written == nullptr) return;
      for (uint64_t i = 0; i < size; i++) {
        const uint64_t count = takeNew(counters[i], written[i]);
        if (count == 0) continue;
        sums[i] += count;
        if (i >= end) end = i + 1;
      }
    });
    counted_ |= end != 0;
    wire_.nest(Counts::kGaps, [&] {
      for (uint64_t i = 0, previous = 0; i < end; i++) {
        if (sums[i] != 0) wire_.element(i - previous), previous = i;
      }
    });
    wire_.nest(Counts::kValues, [&] {
      for (uint64_t i = 0; i < end; i++) {
        if (sums[i] != 0) wire_.element(sums[i]);
      }
    });
    Pages::unmap(sums, size * sizeof(uint64_t));
  }

  void keyedCount(KeyedRecord& record) {
    const uint64_t* counter = memory_.at(record.count);
    const uint64_t count = counter == nullptr ? 0 : takeNew(*counter, record.written);
    if (count == 0) return;
    counted_ = true;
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
      packet(Packet::kNote, [&] { wire_.bytes(schema::Note::kText, text, length(text)); });
    }
  }

  Memory& memory_;
  Process& process_;
  Wire<Pages>& wire_;
  bool counted_ = false;
};

}  // namespace pathprof::rt
