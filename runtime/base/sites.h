// Finds the node or target that a site belongs to.
//
// The tools use this on a copy of a live file, so pointers go through `memory.at`, as in
// encode/run_encoder.h.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"
#include "runtime/base/lock_free.h"

namespace pathprof::rt {

struct OwnMemory {
  template <typename T>
  static T* at(T* pointer, uint64_t /*count*/ = 1) {
    return pointer;
  }
};

// The runtime's part of an abi::Target.
struct TargetState {
  abi::Target target;
  abi::Record* frame;  // That the call is made from.
  uint32_t slot;       // Of the call, or 0 if this target serves many callers.
  uint64_t site_id;    // The same in every context of that call.
  abi::Targets alone;  // A cache that holds just this target.
  abi::Target* only_place;
};

// One of the two is set, unless the memory is damaged.
struct SiteOwner {
  abi::Node* node = nullptr;
  TargetState* target = nullptr;
};

template <typename Memory>
SiteOwner ownerOf(Memory& memory, const abi::Site* site) {
  const auto* word = reinterpret_cast<const uintptr_t*>(site);
  for (uint32_t back = 1; back <= abi::kSignpostSpacing / sizeof *word; back++) {
    const uintptr_t* place = memory.at(word - back);
    if (place == nullptr) break;
    const uintptr_t value = load(*place), tag = value & abi::kTargetSignpostTag;
    if (tag == abi::kSignpostTag) return {reinterpret_cast<abi::Node*>(value - tag), nullptr};
    if (tag == abi::kTargetSignpostTag)
      return {nullptr, reinterpret_cast<TargetState*>(value - tag)};
  }
  return {};
}

// The index of the slot whose site lies at `offset` from its node, among a body's `slots` shapes.
inline uint32_t slotAt(const abi::SlotShape* shapes, uint32_t slots, uint64_t offset) {
  uint32_t low = 0;
  for (uint32_t high = slots; high - low > 1;) {
    const uint32_t middle = low + (high - low) / 2;
    (shapes[middle].offset <= offset ? low : high) = middle;
  }
  return low;
}

inline bool isLibrary(const abi::Record& record) {
  return record.kind == RecordKind::kLibrary || record.kind == RecordKind::kLibraryTarget;
}

// The node whose own or inlined frame this is.
inline abi::Node* nodeOf(abi::Frame* frame, uint32_t index) {
  return reinterpret_cast<abi::Node*>(frame + 1 + index);
}

}  // namespace pathprof::rt
