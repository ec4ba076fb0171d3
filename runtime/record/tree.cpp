#include "runtime/record/tree.h"

#include "runtime/record/counters.h"
#include "runtime/system/settings.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

using abi::Node;
using abi::Record;
using abi::Site;

// An overflow hangs from the frame at this depth, so that the totals of the outermost frames stay
// whole. There can be many such frames, so at half as much again as the cap, the depth is 1.
constexpr uint32_t kOverflowDepth = 4;

// A tree that grows this deep counts as full. The tools refuse one that is twice as deep.
constexpr uint32_t kDeepest = 1U << 15;

bool isCrowded(const ThreadProfile& profile) {
  return profile.tree_bytes >= settings.tree_bytes / 8;
}

bool isFull(const ThreadProfile& profile) { return profile.tree_bytes >= settings.tree_bytes; }

bool isFarPastFull(const ThreadProfile& profile) {
  return profile.tree_bytes >= settings.tree_bytes + settings.tree_bytes / 2;
}

// Within an overflow, each node is a child of its head.
Record* overflowAround(const Record& frame) {
  Record* parent = frame.parent;
  const bool is_node = frame.kind == RecordKind::kFunction;
  if (parent == nullptr || (is_node && parent->kind != RecordKind::kOverflow)) return nullptr;
  if (frame.kind == RecordKind::kOverflow) return const_cast<Record*>(&frame);
  return overflowAround(*parent);
}

// What a call's stack has on it.
struct Stack {
  bool has_callee = false;
  uint64_t functions = 0;       // A hash of the set of them, in whatever order.
  Record* recursion = nullptr;  // The epoch in which a function was first repeated, if one was.
};

Stack stackAbove(Record* frame, const Code& callee) {
  Stack stack;
  for (; frame != nullptr; frame = frame->parent) {
    const bool is_function = frame->kind == RecordKind::kFunction;
    stack.has_callee |= is_function && frame->code == &callee;
    if (frame->recursive != 0) {
      stack.recursion = frame->epoch;
    } else {
      stack.functions += mix(frame->code->key + (is_function ? 0 : frame->slot + 1), 0);
    }
  }
  return stack;
}

// One call's search for its node.
class Placement {
 public:
  Placement(const Call& call, Record& caller, const abi::Unit& unit, Code& code)
      : call_(call), caller_(caller), unit_(unit), code_(code) {}

  Node* find() {
    const Stack stack = overflowAround(caller_) == nullptr ? stackAbove(&caller_, code_) : Stack{};
    const bool recursive = stack.has_callee;
    Record& epoch = *call_.own->epoch;
    const uint64_t folded_key = mix(call_.id, code_.key);
    if (const Link* link = recursive ? rt::find(epoch.links, folded_key) : nullptr) {
      return link->node;
    }
    const bool shares = stack.recursion != nullptr && isCrowded(*caller_.profile);
    const uint64_t shared_key = mix(stack.functions, folded_key);
    if (const Link* link = shares ? rt::find(stack.recursion->links, shared_key) : nullptr) {
      if (link->node->frame(0).record->parent != &caller_) report(kTreeCrowded);
      return link->node;
    }
    if (Record* overflow = overflowFor(caller_)) {
      const uint64_t key = isLibrary(caller_) ? folded_key : code_.key;
      return findIn(*overflow, key, [&] { return makeInOverflow(*overflow); });
    }
    const auto make = [&] {
      if (!recursive) return makeChild(nullptr);
      return findIn(epoch, folded_key, [&] { return makeChild(&epoch); });
    };
    return shares ? findIn(*stack.recursion, shared_key, make) : make();
  }

 private:
  template <typename Make>
  static Node* findIn(Record& owner, uint64_t key, Make make) {
    const Link* link =
        findOrLink(owner, key, [&](Link& made) { return (made.node = make()) != nullptr; });
    return link != nullptr ? link->node : nullptr;
  }

  Record* make(Record& parent, Site* site) {
    const uintptr_t counters = countersOf(*parent.profile->thread, unit_);
    Record* record = counters != 0 ? newNode(*parent.profile, &parent, code_) : nullptr;
    if (record == nullptr) return nullptr;
    Node& node = nodeOf(*record->frame);
    node.counters = counters;
    node.site = site;
    return record;
  }

  // `epoch` is null if the function is new to the stack.
  Node* makeChild(Record* epoch) {
    Record* record = make(caller_, call_.site);
    if (record == nullptr) return nullptr;
    record->slot = isLibrary(caller_) ? 0 : call_.slot;
    if (epoch != nullptr) {
      record->epoch = epoch;
      record->recursive = record->frame->jumps = 1;
    }
    ensureListed(*record);
    return &nodeOf(*record->frame);
  }

  // A callback puts the cursor back at its node's site, and the library's time until the next one
  // is charged by that. So each call of a library has its own node for a callback, even here.
  Node* makeInOverflow(Record& overflow) {
    Site* site = isLibrary(caller_) ? call_.site : firstSiteOf(nodeOf(*overflow.frame));
    Record* record = make(overflow, site);
    if (record == nullptr) return nullptr;
    record->frame->jumps = 1;
    ensureListed(*record);
    return &nodeOf(*record->frame);
  }

  const Call& call_;
  Record& caller_;
  const abi::Unit& unit_;
  Code& code_;
};

uint64_t keyOfCallee(const Site* site, uint64_t body_id) {
  return mix(reinterpret_cast<uintptr_t>(site), body_id);
}

}  // namespace

Site* rootOf(Thread& thread) {
  ThreadProfile& profile = *thread.profile;
  if (profile.root == nullptr) {
    const SignalsBlocked blocked;
    Record* root =
        profile.root == nullptr ? newBareNode(profile, nullptr, RecordKind::kRoot) : nullptr;
    if (root != nullptr) ensureListed(*root), store(profile.root, &nodeOf(*root->frame));
  }
  return profile.root != nullptr ? firstSiteOf(*profile.root) : nullptr;
}

Record* overflowAtDepth(Record* frame, uint32_t depth) {
  while (frame->depth > depth || overflowAround(*frame) != nullptr) frame = frame->parent;
  const Link* link = findOrLink(*frame, 0, [&](Link& made) {
    Record* head = newBareNode(*frame->profile, frame, RecordKind::kOverflow);
    if (head != nullptr) made.node = &nodeOf(*head->frame), ensureListed(*head);
    return head != nullptr;
  });
  return link != nullptr ? link->node->frame(0).record : nullptr;
}

Record* overflowFor(Record& caller) {
  ThreadProfile& profile = *caller.profile;
  if (caller.depth >= kDeepest && !isFull(profile)) profile.tree_bytes = settings.tree_bytes;
  if (!isFull(profile)) return nullptr;
  const uint32_t depth = isFarPastFull(profile) ? 1 : kOverflowDepth;
  Record* overflow = overflowAround(caller);
  if (overflow != nullptr && overflow->depth <= depth + 1) return overflow;
  // The way up may be long, so its end is kept.
  RareFields* rare = rareFieldsOf(caller);
  if (rare == nullptr) return nullptr;
  if (rare->overflow == nullptr || rare->overflow->depth > depth + 1) {
    rare->overflow = overflowAtDepth(&caller, depth);
    markLeak(&caller, rare->overflow);
  }
  return rare->overflow;
}

bool hasRoomToGrow(const Record& own) {
  if (!isFull(*own.profile)) return true;
  const Record* overflow = overflowAround(own);
  return overflow != nullptr && (overflow->depth <= 2 || !isFarPastFull(*own.profile));
}

// Nearly every site has one callee, which its own word holds. So a callee gets a link only when
// another displaces it, and only if it is this site's own: a shared one is in some other map.
void setLatestCallee(const Call& call, Node* node) {
  Node* latest = load(call.site->callee);
  const Record* held = latest->frame(0).record;
  if (held != nullptr && latest->site == call.site && overflowAround(*held) == nullptr) {
    findOrLink(*call.own, keyOfCallee(call.site, held->code->key),
               [&](Link& made) { return (made.node = latest) != nullptr; });
  }
  store(call.site->callee, node);
}

Node* calleeOf(const Call& call, Record& caller, const abi::Unit& unit, const abi::Body& body) {
  Node* latest = load(call.site->callee);
  const Record* held = latest->frame(0).record;
  if (held != nullptr && held->code->key == body.id) return latest;
  const Link* link =
      held != nullptr ? find(call.own->links, keyOfCallee(call.site, body.id)) : nullptr;
  Node* node = link != nullptr ? link->node : nullptr;
  if (node == nullptr) {
    Code* code = codeOf(unit, body);
    node = code != nullptr ? Placement(call, caller, unit, *code).find() : nullptr;
    if (node == nullptr) return nullptr;
    Record* parent = node->frame(0).record->parent;
    if (parent->kind != RecordKind::kOverflow || overflowAround(caller) != nullptr) {
      markLeak(&caller, parent);
    }
  }
  setLatestCallee(call, node);
  return node;
}

}  // namespace pathprof::rt
