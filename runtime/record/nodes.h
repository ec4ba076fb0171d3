// Lays out nodes, and finds the frames and sites within them.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"
#include "runtime/base/lock_free.h"

namespace pathprof::rt {

// The runtime's part of an abi::Target.
struct TargetState {
  abi::Target target;
  abi::Record* frame;   // That its callee hangs from: `caller`, or the head of an overflow.
  abi::Record* caller;  // That makes the call. In an overflow, the first of many that do.
  uint32_t slot;        // Of the call, or 0 in an overflow.
  uint64_t site_id;     // The same in every context of that call.
  abi::Targets alone;   // A cache that holds just this target.
  abi::Target* only_place;
};

inline TargetState& stateOf(abi::Target& target) { return reinterpret_cast<TargetState&>(target); }

// What a new node's sites hold. Each sends instrumented code down its slow path.
struct Placeholders {
  abi::Frame frame;
  abi::Node node;
  abi::Site site;  // Leads to `node`.
  abi::LibraryFrame library;
  TargetState target;
  uint64_t count;  // Takes the counts that nobody wants.
};
extern Placeholders placeholders;

void setUpPlaceholders();

// Whether a cursor is in no node: it has not been set, or a null pointer has just been called.
inline bool isPlaceholder(const abi::Site* cursor) {
  return cursor == &placeholders.site || cursor == &placeholders.target.target.site;
}

// An external call's shape gets this for its symbol, once its callee has proved to have timers.
inline constexpr uint32_t kCalleeHasTimers = 0;

// The functions that return pointers return null when memory runs out.

Code* codeOf(const abi::Unit& unit, const abi::Body& body);

// Returns the record of the node's own frame, which is not yet listed.
abi::Record* newNode(ThreadProfile& profile, abi::Record* parent, Code& code);

// A node that is no function, and has one site: the root, or the head of an overflow.
abi::Record* newBareNode(ThreadProfile& profile, abi::Record* parent, RecordKind kind);

// The node whose own or inlined frame this is.
inline abi::Node& nodeOf(abi::Frame& frame) {
  return *reinterpret_cast<abi::Node*>(&frame + 1 + frame.index);
}

inline abi::Site* firstSiteOf(abi::Node& node) { return reinterpret_cast<abi::Site*>(&node + 1); }

// The record of a function's own or inlined frame. A spare node's frames have none.
abi::Record* recordOfInlined(abi::Frame& frame);
inline abi::Record* recordOf(abi::Frame& frame) {
  return frame.record != nullptr ? frame.record : recordOfInlined(frame);
}

// What is known of a call from its site's address.
struct Call {
  abi::Site* site;
  abi::Record* frame;     // The function or inlined function that makes it.
  abi::Record* own;       // The own frame of the node that this is in.
  abi::SlotShape* shape;  // Null for the target of an indirect call.
  TargetState* target;    // Null for any other site.
  uint32_t slot;
  uint64_t id;  // The same in every context of that call.

  // Only those that can have a library frame have a word for it.
  abi::LibraryFrame* library() const {
    return shape == nullptr || shape->kind == abi::SlotKind::kExternal ? load(site->library)
                                                                       : nullptr;
  }
};

// Its `frame` is null when memory runs out.
Call callAt(abi::Site* site);

// The ids of a unit's bodies are steps of kKeySpread apart, and its slots are steps of 1. No pair
// of them may cancel, so each bit of `a` changes half of the result.
inline uint64_t mix(uint64_t a, uint64_t b) {
  a = (a ^ a >> 31) * 0xbf58476d1ce4e5b9;
  a = (a ^ a >> 29) * 0x94d049bb133111eb;
  return (a ^ a >> 32) + b;
}

}  // namespace pathprof::rt
