// The whole contract between instrumented code, the stub and the runtime.
//
// Instrumented code calls only the stub, of which each executable or library has one copy. The stub
// finds the process's one runtime and forwards to it. Where there is none yet, or none at all, it
// answers with the unit's spare memory, so instrumented code never has a failure to handle.
//
// A function with timers does this, where each `if` is rare:
//
//   entry    site = thread->cursor;  node = site->callee;
//            if (node->key != body.id + *unit.tick) {node, site} = enter(&body, self);
//            node->slots[0].calls++;  counters = node->counters;
//   a call   thread->cursor = &node->slots[i];
//   a frame  if (slot.stamp != *unit.tick) enter_frame(&slot);  slot.calls++;  ...
//            if (slot.stamp != *unit.tick) leave_frame(&slot);
//   exit     thread->cursor = site;    (if it made a call, and code without timers might call it)
//            if (node->slots[0].stamp != *unit.tick) leave_frame(&node->slots[0]);
//
// `*unit.tick` changes with each tick of the kernel's clock. So one comparison asks three things:
// is this the right node, must this frame read the clock, and is a sample due?
//
// A function with counters alone does this:
//
//   counters = the word at unit.counters_offset in *thread;
//   if (!(counters & 1)) counters = find_counters(&unit, name_hash, self);
//
// `thread` is the word at `unit.tls_offset` from the thread pointer. No step tests for null. Until
// a unit is attached, its offsets are 0, and the word at the thread pointer points to itself: each
// load then yields that same even address, and the comparison fails. A thread that is not attached
// has a ThreadHead that does likewise.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Any change to this file is a new version.
#define PATHPROF_ABI_VERSION 2
#define PATHPROF_STUB(name) "__pathprof_v2_" name

namespace pathprof::abi {

// A thread's counters for one unit are addressed by an odd number: their address plus this.
inline constexpr uintptr_t kCountersTag = 1;
inline constexpr uint32_t kMaxUnits = 65535;

struct Node;
struct Link;    // The runtime's own.
struct Record;  // The runtime's own.

enum class SlotKind : uint8_t { kSpare, kOwn, kInlined, kCall, kExternal, kIndirect };

struct SlotShape {
  uint32_t parent : 24;
  SlotKind kind : 8;
};

// A frame or a call within one node.
struct Slot {
  union {
    Node* callee;    // The node last entered from here; never null.
    Node** targets;  // Of an indirect call: a cache of its targets' nodes, none of them null.
  };
  union {
    uint64_t stamp;
    uint64_t target_mask;  // The size of `targets`, less 1. Written after it, and read before.
  };
  uint64_t calls;
  Record* record;
  Link* callees;
  uint32_t index : 24;
  uint32_t jumps : 8;  // A tail call from here is on a cycle, and must stay a jump.
  SlotShape shape;
};

struct ThreadHead {
  Slot* cursor;  // The site of the call being made.
  uintptr_t counters[kMaxUnits];
};

// One compiled function in one calling context of one thread. Its slots follow it.
struct Node {
  uint64_t key;
  ThreadHead* thread;
  uintptr_t counters;

  Slot* slots() { return reinterpret_cast<Slot*>(this + 1); }
};

// The id of an indirect call's target is its address times this. Its node's key is that id plus the
// tick, and its place in the cache is the id's bits from kTargetShift up.
inline constexpr uint64_t kTargetSpread = 0x61c88647;
inline constexpr unsigned kTargetShift = 27;

// A keyed table is 2^bits of these among the unit's counters. Instrumented code probes once, and
// calls count_keyed with that entry if the key is not there. Keys that want one entry hang from its
// first child.
struct KeyedEntry {
  uint64_t key;
  uint64_t count;
  KeyedEntry* children[2];
};

inline constexpr uint64_t kKeySpread = 0x9e3779b97f4a7c15;

struct KeyedTable {
  uint32_t first_entry;  // Also the table's name in the profile.
  uint16_t bits;
  uint16_t holds_targets;
};

// A key's place in its table is the top bits of the key times this. Functions begin at multiples of
// 16, and 16 times kKeySpread would give one place to all that are a multiple of 144 bytes apart.
inline constexpr uint64_t spreadOf(KeyedTable table) {
  return table.holds_targets != 0 ? kKeySpread / 16 : kKeySpread;
}

inline constexpr uint32_t kNoTable = UINT32_MAX;

// One translation unit. It is writable, and the runtime fills in the first three fields.
struct Unit {
  intptr_t tls_offset;
  uintptr_t counters_offset;  // Of its place in a ThreadHead. Written last, and read first.
  const uint64_t* tick;       // At first, the address of `id`.

  uint64_t id;
  const char* source;
  const uint8_t* description;
  uint64_t description_size;
  uint64_t plain_counters;
  uint64_t keyed_entries;  // They lie before the counters, the first table nearest.
  uint64_t has_main;
  uint64_t* spare_counters;  // As long as a thread's, with a zero CountersHead.
  Node* spare_node;          // Large enough for any body. Its `thread` is set once either is used.
};

// What lies between a thread's keyed entries and its plain counters.
struct CountersHead {
  void* owner;
};

// Where a table begins, from the counters.
inline constexpr int64_t offsetOf(KeyedTable table) {
  const uint64_t entries = table.first_entry + (uint64_t{1} << table.bits);
  return -static_cast<int64_t>(sizeof(CountersHead) + entries * sizeof(KeyedEntry));
}

// One compiled function. The shapes of its slots follow it.
struct Body {
  uint64_t id;         // A hash of the unit's id and `index`.
  uint64_t name_hash;  // As in Counts.Keyed.target.
  int32_t unit;        // Relative to the Body.
  uint32_t index;
  uint32_t slots;
  uint32_t spare_counter;  // Counts the calls that get the spare node, or is kNoCounter.

  const SlotShape* shapes() const { return reinterpret_cast<const SlotShape*>(this + 1); }
};

inline constexpr uint32_t kNoCounter = UINT32_MAX;

// Events that the pass reports by calling the stub's `hook`, an ordinary C function.
enum class Hook : uint32_t {
  kImmediateExit,  // Before _exit: (status).
  kExec,           // Before exec.
  kExecFailed,     // After exec or daemon.
  kDaemon,         // Before daemon, whose parent leaves by _exit.
  kLoseAccess,     // Before setuid, chroot and their like.
  kRaise,          // Before raise and kill: (signal).
  kSigaction,      // After it: (signal, the old action or null).
  kSignal,         // After it: (signal, the old handler). Returns what the program should see.
  kSigaltstack,    // After it: (0, the old stack or null).
  kDump,           // Returns 0 on success.
  kDumpAndStop,    // As __llvm_profile_dump: nothing more is written until a reset.
  kReset,
  kAbort,       // Before abort and a failed assertion.
  kExit,        // Before exit: (status).
  kBeforeFork,  // Around _Fork and clone: (its flags, any function). Returns the function to pass.
  kAfterFork,   // (its flags, its result).
};

inline uintptr_t answerWithoutRuntime(Hook hook, uintptr_t second) {
  return hook == Hook::kSignal || hook == Hook::kBeforeFork ? second : -1;
}

struct Entered {
  Node* node;
  Slot* site;
};

// What the stub calls. Those that return memory return null on failure. All but `start` and `hook`
// keep errno and the vector registers, and can be called from a signal handler.
struct Runtime {
  uint64_t version;  // Stays first in every version.
  bool (*attach)(Unit* unit, bool can_be_unloaded);
  void (*start)(Unit* unit);  // From the unit's constructor, where calling libc is safe.
  uintptr_t (*find_counters)(Unit* unit, uint64_t name_hash, uintptr_t self);
  void (*count_keyed)(KeyedEntry* entry, uint64_t key, KeyedTable table, uint64_t name_hash);
  Entered (*enter)(Unit* unit, const Body* body, uintptr_t self);
  void (*enter_frame)(Slot* frame);
  void (*leave_frame)(Slot* frame);
  Node* (*enter_target)(Slot* site, uintptr_t target, uint32_t table);
  void (*land)(Slot* frame);  // Control came to `frame` by an exception or from setjmp.
  uintptr_t (*hook)(Hook hook, uintptr_t first, uintptr_t second);
};

// The executable's note that leads to its Runtime, as an offset from the note's contents.
inline constexpr char kNoteName[] = "pathprof";

static_assert(offsetof(ThreadHead, cursor) == 0 && offsetof(Slot, callee) == 0,
              "the walk from the thread pointer must stay on it");
static_assert(offsetof(KeyedEntry, count) == 8 && offsetof(KeyedEntry, children) == 16,
              "PATHPROF_SECOND_PROBE has these offsets");
static_assert(sizeof(SlotShape) == 4 && sizeof(Slot) == 48 && sizeof(Node) == 24);
static_assert(sizeof(KeyedEntry) == 32 && sizeof(KeyedTable) == 8 && sizeof(Body) == 32);
static_assert(sizeof(Unit) == 96);

// Slot::jumps is a bit-field, which offsetof cannot name.
inline constexpr size_t kJumpsOffset = offsetof(Slot, callees) + sizeof(Link*) + 3;

}  // namespace pathprof::abi
