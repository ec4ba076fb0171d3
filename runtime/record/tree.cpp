#include "runtime/record/tree.h"

#include "runtime/base/lock_free.h"
#include "runtime/memory/arena.h"
#include "runtime/record/counters.h"
#include "runtime/record/this_thread.h"
#include "runtime/system/settings.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

using abi::Link;
using abi::Node;
using abi::Record;
using abi::Slot;
using abi::SlotKind;

constexpr abi::SlotShape kLibraryShape = {0, SlotKind::kExternal};

// Past the cap, new contexts are gathered under the frame at this depth, so that the totals of the
// outermost frames stay whole. At half as much again, that is depth 1.
constexpr unsigned kOverflowDepth = 4;

constexpr uint64_t kMaxCachedTargets = 1024;

// The ids of a unit's bodies are steps of kKeySpread apart, and its sites are steps of 1. No pair
// of them may cancel, so each bit of `a` changes half of the result.
uint64_t mix(uint64_t a, uint64_t b) {
  a = (a ^ a >> 31) * 0xbf58476d1ce4e5b9;
  a = (a ^ a >> 29) * 0x94d049bb133111eb;
  return (a ^ a >> 32) + b;
}

// It matches no key. Read as a cache of targets, it holds itself.
Node* noNode() { return reinterpret_cast<Node*>(&no_head); }

Record* newRecord(ThreadProfile& profile, Slot& slot, Record* parent) {
  Thread& thread = *profile.thread;
  auto* record = allocate<Record>(thread.cold);
  if (record == nullptr) return nullptr;
  thread.tree_bytes += sizeof(Record);
  record->profile = &profile;
  record->slot = &slot;
  record->parent = parent;
  record->clocked = 1;
  return record;
}

// Returns the record of its own frame, for the caller to complete and publish.
Record* newNode(ThreadProfile& profile, Record* parent, uint32_t slots,
                const abi::SlotShape* shapes) {
  Thread& thread = *profile.thread;
  // All that a call touches of its own frame then lies in one cache line.
  const size_t size = roundUp(sizeof(Node) + slots * sizeof(Slot), kCacheLine);
  auto* node = static_cast<Node*>(allocate(thread.hot, size));
  if (node == nullptr) return nullptr;
  thread.tree_bytes += size;
  node->thread = thread.head;
  for (uint32_t i = 0; i < slots; i++) {
    Slot& slot = node->slots()[i];
    slot.callee = noNode();
    slot.stamp = shapes[i].kind == SlotKind::kIndirect ? 0 : kNoStamp;
    slot.index = i;
    slot.shape = shapes[i];
  }
  Record* record = node->slots()[0].record = newRecord(profile, node->slots()[0], parent);
  if (record != nullptr) record->epoch = record;
  return record;
}

Node* publish(Record* record) {
  push(record->profile->records, record);
  return &nodeOf(*record->slot);
}

Node* newBareNode(ThreadProfile& profile, Record* parent, RecordKind kind) {
  Record* record = newNode(profile, parent, 1, &kLibraryShape);
  if (record == nullptr) return nullptr;
  record->kind = kind;
  return publish(record);
}

template <typename Make>
Node* findNode(Link*& links, uint64_t key, ThreadProfile& profile, Make make) {
  const Link* link = findOrAdd(links, key, [&]() -> Link* {
    Node* node = make();
    Link* made = node != nullptr ? allocate<Link>(profile.thread->cold) : nullptr;
    if (made != nullptr) made->node = node;
    return made;
  });
  return link != nullptr ? link->node : nullptr;
}

Record* overflowAbove(Record* frame) {
  ThreadProfile& profile = *frame->profile;
  unsigned depth = 0;
  for (Record* above = frame; above->parent != nullptr; above = above->parent, depth++) {
    if (above->kind == RecordKind::kOverflow) return above;
  }
  const bool far_past = profile.thread->tree_bytes > settings.tree_bytes + settings.tree_bytes / 2;
  for (; depth > (far_past ? 1 : kOverflowDepth); depth--) frame = frame->parent;
  Node* node = findNode(frame->folded, 0, profile,
                        [&] { return newBareNode(profile, frame, RecordKind::kOverflow); });
  return node != nullptr ? node->slots()[0].record : nullptr;
}

bool isOnStack(const Record* frame, uint64_t id) {
  while (frame != nullptr && frame->id != id) frame = frame->parent;
  return frame != nullptr;
}

// The same for every instance of one call site in the program.
uint64_t siteId(Slot& site) {
  const Record& own = *nodeOf(site).slots()[0].record;
  if (own.parent == nullptr || own.kind == RecordKind::kFrame) return mix(own.id, site.index);
  return mix(mix(nodeOf(*own.parent->slot).slots()[0].record->id, own.site), own.id);
}

Node* placeCallee(Slot& site, Record& frame, const abi::Unit& unit, const abi::Body& body) {
  ThreadProfile& profile = *frame.profile;
  Record* epoch = nodeOf(site).slots()[0].record->epoch;
  const bool recursive = isOnStack(&frame, body.id);
  const auto make = [&](Record* parent) -> Node* {
    const uintptr_t counters = countersOf(*profile.thread, unit);
    Record* record = counters != 0 ? newNode(profile, parent, body.slots, body.shapes()) : nullptr;
    if (record == nullptr) return nullptr;
    nodeOf(*record->slot).counters = counters;
    record->id = body.id;
    record->module = unit.id;
    record->body = body.index;
    record->on_cycle = recursive || parent != &frame;
    if (parent == &frame) {
      record->site = site.index;
      record->recursive = recursive;
      if (recursive) record->epoch = epoch;
    }
    return publish(record);
  };
  const auto make_within_cap = [&]() -> Node* {
    if (profile.thread->tree_bytes < settings.tree_bytes) return make(&frame);
    Record* overflow = overflowAbove(&frame);
    if (overflow == nullptr) return nullptr;
    return findNode(overflow->folded, body.id, profile, [&] { return make(overflow); });
  };
  if (!recursive) return make_within_cap();
  return findNode(epoch->folded, mix(siteId(site), body.id), profile, make_within_cap);
}

// Most sites have one target, whose place is then in the slot itself: it is the targets that count
// an indirect call, so the slot's own count is free.
Node** newCache(Thread& thread, Slot& site, uint64_t size) {
  if (size == 1) return reinterpret_cast<Node**>(&site.calls);
  thread.tree_bytes += size * sizeof(Node*);
  return static_cast<Node**>(allocate(thread.cold, size * sizeof(Node*)));
}

// The cache grows when two targets want one place in it. Whoever races with this, `targets` is
// never shorter than the mask allows.
void cacheTarget(Thread& thread, Slot& site, Node& node) {
  const uint64_t bits = node.slots()[0].record->id >> abi::kTargetShift;
  const uint64_t first_mask = load(site.target_mask);
  Node** old = load(site.targets);
  const Node* held = load(old[bits & first_mask]);
  const bool is_own = old != reinterpret_cast<Node**>(noNode());
  const uint64_t size = is_own ? 4 * (load(site.target_mask) + 1) : 1;
  if (!is_own || (held != noNode() && held != &node && size <= kMaxCachedTargets &&
                  thread.tree_bytes < settings.tree_bytes)) {
    Node** targets = newCache(thread, site, size);
    if (targets == nullptr) return;
    for (uint64_t i = 0; i < size; i++) targets[i] = noNode();
    if (replace(site.targets, old, targets)) advance(site.target_mask, size - 1);
  }
  const uint64_t place = bits & load(site.target_mask);
  store(load(site.targets)[place], &node);
}

}  // namespace

Slot* rootOf(Thread& thread) {
  ThreadProfile& profile = *thread.profile;
  if (profile.root == nullptr) {
    const SignalsBlocked blocked;
    Node* node =
        profile.root == nullptr ? newBareNode(profile, nullptr, RecordKind::kRoot) : nullptr;
    if (node != nullptr) store(profile.root, node->slots());
  }
  return profile.root;
}

Record* newFrame(Slot& slot) {
  if (slot.shape.kind == SlotKind::kSpare) return nullptr;
  Record* parent = frameOf(nodeOf(slot).slots()[slot.shape.parent]);
  if (parent == nullptr) return nullptr;
  if (slot.shape.kind == SlotKind::kCall || slot.shape.kind == SlotKind::kIndirect) {
    return slot.record = parent;
  }
  Record* record = newRecord(*parent->profile, slot, parent);
  if (record == nullptr) return nullptr;
  record->module = parent->module;
  record->body = parent->body;
  if (replace(slot.record, nullptr, record)) publish(record);
  return slot.record;
}

Node* calleeOf(Slot& site, const abi::Unit& unit, const abi::Body& body, uintptr_t self) {
  Record* frame = frameOf(site);
  if (frame == nullptr) return nullptr;
  Node* node = findNode(site.callees, body.id, *frame->profile, [&] {
    learnAddress(self, body.name_hash);
    if (frame->kind == RecordKind::kLibraryTarget && frame->id == self * abi::kTargetSpread) {
      frame->kind = RecordKind::kProfiledTarget;
    }
    site.jumps = nodeOf(site).slots()[0].record->on_cycle;
    return placeCallee(site, *frame, unit, body);
  });
  if (node != nullptr) site.callee = node;
  return node;
}

Node* targetOf(Slot& site, uintptr_t address, uint32_t table) {
  Record* frame = frameOf(site);
  if (frame == nullptr) return nullptr;
  Node* node = findNode(site.callees, address, *frame->profile, [&]() -> Node* {
    Record* record = newNode(*frame->profile, frame, 1, &kLibraryShape);
    if (record == nullptr) return nullptr;
    const Record& caller = *nodeOf(site).slots()[0].record;
    record->kind = RecordKind::kLibraryTarget;
    record->id = address * abi::kTargetSpread;
    record->address = address;
    record->site = site.index;
    record->epoch = caller.epoch;
    record->on_cycle = caller.on_cycle;
    if (table != abi::kNoTable) countTargetBy(*record->slot, nodeOf(site).counters, table, address);
    return publish(record);
  });
  if (node != nullptr) cacheTarget(*frame->profile->thread, site, *node);
  return node;
}

}  // namespace pathprof::rt
