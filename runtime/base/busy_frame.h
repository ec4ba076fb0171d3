// Finds where a thread is that has had no event for a long time: one that hangs, or waits.
//
// Frames leave no trace of having returned, so the cursor alone cannot say. It names the latest
// call, which may be over. But only a library call or a loop can take long with no event, and those
// set Frame::busy. The answer is the innermost busy frame at or above the cursor.
//
// The tools use this on a copy of a live file, so pointers go through `memory.at`.
#pragma once

#include "runtime/base/sites.h"

namespace pathprof::rt {

// The record of the frame that `own` says is busy, or null. `own` is of a function or a library.
template <typename Memory>
abi::Record* busyWithin(Memory& memory, abi::Frame* own) {
  const abi::Frame* flags = memory.at(own);
  const uint8_t busy = flags != nullptr ? load(flags->busy) : 0;
  const abi::Frame* frame = busy != 0 ? memory.at(own - (busy - 1)) : nullptr;
  if (frame == nullptr) return nullptr;
  return frame->record != nullptr ? frame->record : flags->record;
}

// Returns null if no frame is busy.
template <typename Memory>
abi::Record* findBusyFrame(Memory& memory, abi::Site* cursor) {
  const abi::Site* site = memory.at(cursor);
  if (site == nullptr) return nullptr;
  if (abi::Record* found = busyWithin(memory, reinterpret_cast<abi::Frame*>(site->callee) - 1)) {
    return found;
  }

  const SiteOwner owner = ownerOf(memory, cursor);
  abi::Record* above = nullptr;
  bool may_call_library = true;
  if (const TargetState* target = memory.at(owner.target)) {
    above = target->frame;
  } else if (owner.node != nullptr) {
    const abi::Frame* own = memory.at(reinterpret_cast<abi::Frame*>(owner.node) - 1);
    above = own != nullptr ? own->record : nullptr;
    const abi::Record* record = memory.at(above);
    Code* code = record != nullptr ? memory.at(record->code) : nullptr;
    const auto* shapes = code != nullptr ? memory.at(record->code->shapes(), code->slots) : nullptr;
    const uint64_t offset = reinterpret_cast<char*>(cursor) - reinterpret_cast<char*>(owner.node);
    may_call_library = shapes != nullptr && code->slots != 0 &&
                       shapes[slotAt(shapes, code->slots, offset)].kind == abi::SlotKind::kExternal;
  }
  if (above != nullptr && may_call_library) {
    auto* frame = reinterpret_cast<abi::Frame*>(load(site->library));
    if (abi::Record* found = frame != nullptr ? busyWithin(memory, frame) : nullptr) return found;
  }

  for (const abi::Record* record; (record = memory.at(above)) != nullptr; above = record->parent) {
    if (record->kind == RecordKind::kInlined) continue;
    if (abi::Record* found = busyWithin(memory, record->frame)) return found;
  }
  return nullptr;
}

}  // namespace pathprof::rt
