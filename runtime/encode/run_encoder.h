// Encodes what a process has recorded since its last run as a new run (proto/profile.proto), and
// marks it written.
//
// The runtime uses it on its own memory, and the tools on a copy of a live file. So every pointer
// goes through `memory.at(pointer, count)`, which gives a usable one, or null for a bad one.
#pragma once

#include <stdint.h>

#include "runtime/base/lock_free.h"
#include "runtime/abi/state.h"
#include "runtime/base/text.h"
#include "runtime/encode/wire.h"

namespace pathprof::rt {

// As Ending.Kind.
enum class EndingKind : uint8_t {
  kExit = 1,
  kImmediateExit,
  kQuickExit,
  kSignal,
  kExec,
  kDump,
  kRunning,
  kKilled,
};

struct Ending {
  EndingKind kind;
  int code;
};

inline const char* describe(Trouble trouble) {
  switch (trouble) {
    case kOutOfMemory:
      return "the profiler ran out of memory, so some counts are missing";
    case kTooManyPaths:
      return "a thread took over a million different paths; further new ones count as unfinished";
    case kTooManyUnits:
      return "only the first 65535 translation units are profiled";
    default:
      return "a fiber moved between threads: counts of the functions that it had open are exact "
             "only in units built with PATHPROF_FIBERS=1";
  }
}

template <typename Memory>
class RunEncoder {
 public:
  RunEncoder(Memory& memory, Process& process, Wire& wire)
      : memory_(memory), process_(process), wire_(wire) {}

  // Returns whether anything was counted since the last run.
  bool encode(Ending ending, uint64_t now_ns) {
    Module* modules = load(process_.modules);
    wire_.nest(kPacket, [&] { wire_.bytes(kMagic, "PATHPROF", 8); });
    packet(kHeader, [&] { header(modules, now_ns); });
    wire_.nest(kPacket, [&] { bytes(kSchema, process_.schema); });
    each(modules, [&](Module& module) {
      packet(kModule, [&] {
        wire_.fixed(1, module.key);
        bytes(2, module.description);
      });
    });
    figures(modules);
    notes();
    packet(kEnding, [&] {
      wire_.number(1, static_cast<uint64_t>(ending.kind));
      wire_.number(2, static_cast<int64_t>(ending.code));
    });
    const uint32_t crc = wire_.crc32();
    packet(kTrailer, [&] { wire_.fixed(1, crc); });
    return counted_;
  }

  // Marks everything written. What this leaves in the wire is no run.
  void discard(uint64_t now_ns) {
    advance(process_.written_until_ns, now_ns);
    figures(load(process_.modules));
  }

 private:
  static constexpr unsigned kPacket = 1;
  enum Type : unsigned {
    kMagic = 1,
    kHeader,
    kSchema,
    kModule,
    kCounts,
    kThread,
    kEnding,
    kTrailer,
    kNote,
  };

  template <typename Fill>
  void packet(Type type, Fill fill) {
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

  // Returns what is new in a counter, and marks that written.
  static uint64_t take(const uint64_t& counter, uint64_t& written) {
    const uint64_t value = load(counter);
    return value == 0 ? 0 : advance(written, value);
  }

  void header(Module* modules, uint64_t now_ns) {
    wire_.number(1, 1);
    wire_.bytes(3, PATHPROF_VERSION, sizeof PATHPROF_VERSION - 1);
    for (const Type type : kRequired) wire_.number(4, type);
    bytes(5, process_.program);
    if (const char* arguments = letters(process_.arguments)) {
      for (uint64_t start = 0, at = 0; at < process_.arguments.size; at++) {
        if (arguments[at] != '\0') continue;
        wire_.bytes(6, arguments + start, at - start);
        start = at + 1;
      }
    }
    bytes(7, process_.host);
    wire_.number(8, process_.pid);
    uint64_t build_id = 0;
    each(modules, [&](Module& module) { build_id += module.key; });
    wire_.fixed(9, build_id);
    wire_.fixed(10, process_.id);
    wire_.number(11, process_.sequence);
    wire_.number(12, process_.start_unix_ns);
    wire_.number(13, advance(process_.written_until_ns, now_ns));
    wire_.number(14, process_.tick_ns);
    wire_.number(15, process_.clock_cost_ns);
  }

  void figures(Module* modules) {
    modules_ = modules;
    each(modules, [&](Module& module) {
      if (load(module.blocks) != nullptr) packet(kCounts, [&] { counts(module); });
    });
    each(load(process_.lives), [&](Life& life) { thread(life); });
  }

  void counts(Module& module) {
    wire_.fixed(1, module.key);
    CounterBlock* blocks = load(module.blocks);
    plainCounts(blocks, module.plain_counters);
    each(blocks, [&](CounterBlock& block) {
      each(load(block.keyed), [&](KeyedRecord& record) { keyedCount(record); });
    });
  }

  void plainCounts(CounterBlock* blocks, uint64_t size) {
    if (size == 0 || size > UINT32_MAX) return;
    auto* sums = reinterpret_cast<uint64_t*>(mapMemory(size * sizeof(uint64_t)));
    if (sums == nullptr) return;
    uint64_t end = 0;
    each(blocks, [&](CounterBlock& block) {
      const uint64_t* counters = memory_.at(block.counters, size);
      uint64_t* written = memory_.at(block.written, size);
      if (counters == nullptr || written == nullptr) return;
      for (uint64_t i = 0; i < size; i++) {
        const uint64_t count = take(counters[i], written[i]);
        if (count == 0) continue;
        sums[i] += count;
        if (i >= end) end = i + 1;
      }
    });
    counted_ |= end != 0;
    wire_.nest(2, [&] {
      for (uint64_t i = 0, previous = 0; i < end; i++) {
        if (sums[i] != 0) wire_.element(i - previous), previous = i;
      }
    });
    wire_.nest(3, [&] {
      for (uint64_t i = 0; i < end; i++) {
        if (sums[i] != 0) wire_.element(sums[i]);
      }
    });
    unmapMemory(sums, size * sizeof(uint64_t));
  }

  void keyedCount(KeyedRecord& record) {
    const uint64_t* counter = memory_.at(record.count);
    const uint64_t count = counter == nullptr ? 0 : take(*counter, record.written);
    if (count == 0) return;
    counted_ = true;
    wire_.nest(4, [&] {
      const Address* target = memory_.at(record.target);
      wire_.number(1, record.table);
      wire_.number(2, record.key);
      wire_.number(3, count);
      wire_.fixed(4, target == nullptr ? 0 : load(target->name_hash));
    });
  }

  bool hasNews(const abi::Record& record, const abi::Slot& slot) {
    bool news = load(slot.calls) != record.written_calls;
    for (unsigned i = 0; i < kFigureCount; i++) {
      news |= load(record.figures[i]) != record.written[i];
    }
    return news;
  }

  bool isListed(uint64_t module_id) {
    bool listed = true;
    for (Module* module = load(process_.modules); module != modules_;) {
      const Module* usable = memory_.at(module);
      if (usable == nullptr) break;
      listed &= usable->key != module_id;
      module = usable->next;
    }
    return listed;
  }

  // Links the records that have news, and their ancestors, parents first.
  abi::Record* recordsToWrite(Life& life) {
    abi::Record* first = nullptr;
    abi::Record* pointer = load(life.records);
    for (abi::Record* record; (record = memory_.at(pointer)) != nullptr; pointer = record->next) {
      const abi::Slot* slot = memory_.at(record->slot);
      if (slot == nullptr) continue;
      const bool wanted = record->wanted != 0 && exchange(record->wanted, 0) != 0;
      if (!wanted && !(hasNews(*record, *slot) && isListed(record->module))) continue;
      if (abi::Record* parent = memory_.at(record->parent)) parent->wanted = 1;
      record->next_to_write = first;
      first = pointer;
    }
    return first;
  }

  void thread(Life& life) {
    abi::Record* records = recordsToWrite(life);
    const uint64_t threads = take(life.threads, life.written_threads);
    const uint64_t cpu_ns = take(life.cpu_ns, life.written_cpu_ns);
    if (records == nullptr && threads == 0 && cpu_ns == 0) return;
    packet(kThread, [&] {
      size_t size = 0;
      while (size < sizeof life.name && life.name[size] != '\0') size++;
      wire_.bytes(1, life.name, size);
      wire_.number(2, life.tid);
      wire_.number(3, threads);
      wire_.number(4, life.main);
      wire_.number(5, cpu_ns);
      uint32_t number = 0;
      for (abi::Record* record = memory_.at(records); record != nullptr;
           record = memory_.at(record->next_to_write)) {
        record->number = number++;
        wire_.nest(6, [&] { context(*record); });
      }
    });
  }

  void context(abi::Record& record) {
    const abi::Slot* slot = memory_.at(record.slot);
    if (slot == nullptr) return;
    if (const abi::Record* parent = memory_.at(record.parent)) wire_.number(1, parent->number);
    const RecordKind kind = record.kind;
    wire_.fixed(2, record.module);
    wire_.number(3, record.body);
    wire_.number(4, slot->index);
    wire_.number(5, record.site);
    if (kind == RecordKind::kLibraryTarget) bytes(6, record.target);
    wire_.number(7, static_cast<uint64_t>(kind));
    wire_.number(8, record.recursive);
    const uint64_t calls = take(slot->calls, record.written_calls);
    counted_ |= calls != 0;
    wire_.number(9, calls);
    for (unsigned i = 0; i < kFigureCount; i++) {
      wire_.number(10 + i, take(record.figures[i], record.written[i]));
    }
    wire_.number(17, exchange(record.longest_ns, 0));
  }

  void notes() {
    for (unsigned trouble = 0; trouble < kTroubleCount; trouble++) {
      if ((load(process_.troubles) >> trouble & 1) == 0) continue;
      const char* text = describe(static_cast<Trouble>(trouble));
      packet(kNote, [&] { wire_.bytes(1, text, length(text)); });
    }
  }

  static constexpr Type kRequired[] = {kModule, kCounts, kThread};

  Memory& memory_;
  Process& process_;
  Wire& wire_;
  Module* modules_ = nullptr;
  bool counted_ = false;
};

}  // namespace pathprof::rt
