// Each thread's tree of calling contexts.
//
// A call of a function that is already on the stack shares its node with every other such call from
// the same site that has the same set of functions above it. So this, on the left, is stored as on
// the right, where b' calls a' again:
//
//     main > a > b > a > b > a > b > ...          main > a > b > a' > b'
//
// Every stack that a node stands for has the same functions on it. Inclusive times therefore stay
// exact, as do the counts between callers and callees, and the tree is finite.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

// No tick word has this value, so a slot with it always takes the slow path.
inline constexpr uint64_t kNoStamp = ~uint64_t{0};

inline abi::Node& nodeOf(abi::Slot& slot) {
  return reinterpret_cast<abi::Node*>(&slot - slot.index)[-1];
}

// These return null when memory runs out.

// The slot from which the thread's outermost functions are called.
abi::Slot* rootOf(Thread& thread);

abi::Record* newFrame(abi::Slot& slot);

// The frame that a slot is, or that it lies in.
inline abi::Record* frameOf(abi::Slot& slot) {
  return slot.record != nullptr ? slot.record : newFrame(slot);
}

// The node for a call from `site`, which becomes the site's latest callee.
abi::Node* calleeOf(abi::Slot& site, const abi::Unit& unit, const abi::Body& body, uintptr_t self);

// The node for a target of an indirect call. Its calls are also its count in the keyed `table`.
abi::Node* targetOf(abi::Slot& site, uintptr_t address, uint32_t table);

}  // namespace pathprof::rt
