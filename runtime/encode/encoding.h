// What the encoders of one run share: the state that they read, and the bytes that they write.
#pragma once

#include <stdint.h>

#include "proto/constants.h"
#include "runtime/abi/state.h"
#include "runtime/base/lock_free.h"
#include "runtime/encode/run.h"

namespace pathprof::rt {

// `modules` are those that the run lists.
template <typename Memory, typename Pages>
struct Encoding {
  using Context = schema::Context;

  Memory& memory;
  Process& process;
  Module* modules;
  Wire<Pages>& wire;
  Takings<Pages>& takings;
  const Piece& piece;

  // A tree that has been written since its thread ended is not worth a periodic write's time.
  bool includes(const ThreadProfile& profile) const {
    if (!piece.is_periodic) return true;
    if (!piece.has(profile.thread)) return false;
    const Thread* thread = memory.at(profile.thread);
    const bool is_running =
        load(thread->profile) == &profile && load(thread->state) == ThreadState::kRunning;
    return is_running || load(profile.threads) != profile.written_threads ||
           load(profile.cpu_ns) != profile.written_cpu_ns;
  }

  template <typename T, typename Visit>
  void each(T* const& list, Visit visit) const {
    for (T* item = memory.at(load(list)); item != nullptr; item = memory.at(load(item->next))) {
      visit(*item);
    }
  }

  template <typename Fill>
  void packet(schema::Packet::Field type, Fill fill) const {
    wire.nest(schema::Profile::kPacket, [&] { wire.nest(type, fill); });
  }

  [[gnu::noinline]] void bytes(unsigned field, Bytes value) const {
    const char* letters = memory.at(static_cast<const char*>(value.data), value.size);
    if (letters != nullptr) wire.bytes(field, letters, value.size);
  }

  [[gnu::noinline]] void threadName(unsigned field, const ThreadProfile& profile) const {
    size_t size = 0;
    while (size < sizeof profile.name && profile.name[size] != '\0') size++;
    wire.bytes(field, profile.name, size);
  }

  uint64_t unixTimeOf(uint64_t ns) const { return ns - process.start_ns + process.start_unix_ns; }

  // A library may have been loaded since the run's modules were written.
  bool isListed(uint64_t id) const {
    for (Module* module = load(process.modules); module != modules;) {
      const Module* usable = memory.at(module);
      if (usable == nullptr) break;
      if (usable->key == id) return false;
      module = usable->next;
    }
    return true;
  }

  bool isListed(const abi::Record& record) const {
    const Code* code = memory.at(record.code);
    return code == nullptr || isListed(code->module);
  }

  // Writes a context's fields from `module` to `recursive`.
  [[gnu::noinline]] void identify(const abi::Record& record) const {
    const Context::Kind kind = kindOf(record);
    const Code* code = kind == Context::Kind::kFrame ? memory.at(record.code) : nullptr;
    if (code != nullptr) {
      wire.fixed(Context::kModule, code->module);
      wire.number(Context::kBody, code->index);
    }
    const bool is_slot = record.kind == RecordKind::kInlined || record.kind == RecordKind::kLibrary;
    wire.number(is_slot ? Context::kSlot : Context::kSite, record.slot);
    const RareFields* rare = memory.at(load(record.rare));
    if (rare != nullptr && kind == Context::Kind::kLibraryTarget)
      bytes(Context::kTarget, rare->target);
    wire.number(Context::kKind, static_cast<uint64_t>(kind));
    wire.number(Context::kRecursive, record.recursive);
  }

  static Context::Kind kindOf(const abi::Record& record) {
    switch (record.kind) {
      case RecordKind::kLibraryTarget:
        return Context::Kind::kLibraryTarget;
      case RecordKind::kRoot:
        return Context::Kind::kRoot;
      case RecordKind::kOverflow:
        return Context::Kind::kOverflow;
      case RecordKind::kDissolved:
        return Context::Kind::kProfiledTarget;
      default:
        return Context::Kind::kFrame;
    }
  }
};

}  // namespace pathprof::rt
