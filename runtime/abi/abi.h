// The whole contract between instrumented code, the stub and the runtime.
//
// Instrumented code calls only the stub, of which each executable or library has one copy. The stub
// finds the process's one runtime and forwards to it. Where there is none yet, or none at all, it
// answers with the unit's spare memory, so instrumented code never has a failure to handle.
//
// A function with timers does this, where each `if` is rare and `tick` is `*thread->tick`:
//
//   entry    node = thread->cursor->callee;
//            if (node->key != body.id + tick) node = enter(&body, self);
//            node's own frame.calls++;  counters = node->counters;
//   a call   thread->cursor = &site;
//   inlined  if (frame.stamp != tick) enter_frame(&frame);  frame.calls++;  ...
//            if (frame.stamp != tick) leave_frame(&frame);
//   a loop   node's own frame.busy = 1 + the index of the loop's frame;  and 0 at the exit
//   exit     thread->cursor = node->site;  (if it made a call, and code without timers may call it)
//            if (node's own frame.stamp != tick) leave_frame(&that frame);
//
// `tick` changes with each tick of the kernel's clock. So one comparison asks three things: is this
// the right node, must this frame read the clock, and is a sample due?
//
// The compiler cannot know whether a function of another unit has timers. So the call's site says,
// and the caller keeps a frame only for a callee that keeps none itself:
//
//   direct    thread->cursor = &site;
//             if (site.library) enter_library(&site);  call;  if (site.library)
//             leave_library(&site);
//   indirect  thread->cursor = enter_target(&site, address);
//             call;  if (site.library) leave_library(&site);
//
// Those three have fast paths in the stub (arch/trampolines.h), to keep each site's code short.
// A busy site has the commonest of those inline: see IndirectSite, LibrarySite and LockSite.
//
// A function with counters alone does this:
//
//   counters = the word at unit.counters_offset in *thread;
//   if (!(counters & 1)) counters = find_counters(&unit, name_hash, self);
//
// Such code never looks at the tick. So where it must, for PATHPROF_EVERY, the word gets kPolledTag
// and fails that test. The stub then gives the counters itself, until the tick has changed.
//
// `thread` is the word at `unit.tls_offset` from the thread pointer. No step tests for null. Until
// a unit is attached, its offsets are 0, and the word at the thread pointer points to itself: each
// load then yields that same even address, and the comparison fails. A thread that is not attached
// has a ThreadHead that does likewise. AArch64 has no such word, so there an offset of 0 is tested
// for. Each later load depends on that offset for its address, which keeps them in order.
//
// Code of mode `light` does none of this: see light.h.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Any change to this file is a new version.
#define PATHPROF_ABI_VERSION 4

// Every unit has the stub, in a COMDAT group. A symbol in there would break `ld -r` followed by
// `objcopy --localize-hidden`: once local, it leads into a copy that the linker discards. So each
// entry is a section of its own, and is called by the symbol that the last link defines for that.
#define PATHPROF_STUB(name) "__start_pathprof_v4_" name

namespace pathprof::abi {

// A thread's counters for one unit are addressed by an odd number: their address plus this.
inline constexpr uintptr_t kCountersTag = 1;
inline constexpr uintptr_t kPolledTag = 2;
inline constexpr uint32_t kMaxUnits = 65535;

struct Node;
struct ThreadHead;
struct Record;  // The runtime's own.

// What instrumented code touches of a frame in one calling context.
struct Frame {
  uint32_t stamp;  // The low half of the tick during which it may take the fast path.
  uint16_t index;  // Of its slot. The frames of a node lie before it, the function's own nearest.

  // Where a thread that has had no event for a long time may be. In a library's frame it is 1
  // during the call. In a function's own frame it names the frame of the latest loop that makes no
  // calls.
  uint8_t busy;

  uint8_t jumps;  // It is on a recursive cycle, so its tail calls must stay jumps.
  uint64_t calls;
  Record* record;
};

inline constexpr uint32_t kMaxFrames = 65535;  // In one body.

// The frame that a caller keeps for a callee without timers.
struct LibraryFrame {
  Frame frame;
  ThreadHead* thread;
};

struct Targets;

// A call within one node. If the callee is known to have timers, it has only its first word.
struct Site {
  union {
    Node* callee;      // The node last entered from here.
    Targets* targets;  // Of an indirect call.
  };
  LibraryFrame* library;  // Null if the callee has timers. For an indirect call: the latest callee.
};

struct Target;

struct IndirectSite {
  Site site;
  Target* latest;  // Null, unless the latest target has timers.
};

// The site of a busy call that most likely goes to a library. It has room for that frame, which is
// then found with no load. Until the frame is in use, its stamp matches no tick.
struct LibrarySite {
  Site site;
  LibraryFrame library;
  uintptr_t signpost;  // The frame's words can be odd.
};

// The site of a call that takes or releases a lock. It is entered like a LibrarySite, but by
//
//   if (site.gate != tick) enter_lock(&site, the lock, the LockUse);
//
// The runtime keeps the gate equal to the frame's stamp, unless it wants to see every such call.
struct LockSite {
  Site site;
  LibraryFrame library;
  uint32_t gate;
  uintptr_t signpost;
};

// The first three are as LockWaits.Wait.Kind.
enum class LockUse : uint32_t { kMutex, kRead, kWrite, kRelease };

struct ThreadHead {
  Site* cursor;  // The site of the call being made.
  const uint64_t* tick;
  const uint64_t* polled_word;  // With kPolledTag: the tick's word, and what it last held.
  uint64_t polled_tick;
  uintptr_t counters[kMaxUnits];
};

// A site has no room to say which node it is in. So every few words among the sites hold the node's
// address plus this, and a search backwards from any site soon meets one. All other words are even.
inline constexpr uintptr_t kSignpostTag = 1;
inline constexpr uint32_t kSignpostSpacing = 256;  // In bytes, at most.

// One compiled function in one calling context of one thread. Its sites follow it.
struct Node {
  uint64_t key;
  ThreadHead* thread;
  uintptr_t counters;
  Site* site;  // Where it is called from. If there are several such places, any of them serves.
  uintptr_t signpost;

  Frame& frame(uint32_t index) { return reinterpret_cast<Frame*>(this)[-1 - int64_t{index}]; }
};

inline constexpr int64_t offsetOfFrame(uint32_t index) {
  return -static_cast<int64_t>((index + size_t{1}) * sizeof(Frame));
}

// One function that an indirect call has reached. Its `site` stands in for the call's.
struct Target {
  uintptr_t signpost;  // Its own address plus kTargetSignpostTag.
  Site site;
  uintptr_t address;
  uint64_t* count;  // For PGO.
};

inline constexpr uintptr_t kTargetSignpostTag = 3;

// A cache of a call's targets. One's place is `address * kTargetSpread >> kTargetShift & mask`.
struct Targets {
  uint64_t mask;

  Target** places() { return reinterpret_cast<Target**>(this + 1); }
};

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

// One translation unit. It is writable, and the runtime fills in the first two fields.
struct Unit {
  intptr_t tls_offset;
  uintptr_t counters_offset;  // Of its place in a ThreadHead. Written last, and read first.

  uint64_t id;
  const char* source;
  const uint8_t* description;
  uint64_t description_size;
  uint64_t plain_counters;
  uint64_t keyed_entries;  // They lie before the counters, the first table nearest.
  uint32_t has_main;
  uint32_t is_light;
  uint64_t* spare_counters;  // As long as a thread's, with a zero CountersHead.
  Node* spare_node;          // Large enough for any body. Its `thread` is set once either is used.
  const char* shared_runtime;  // Where libpathprof-rt.so was when the unit was compiled.
  const uint8_t* directory;    // See directory.h. Null without timers.
  uint64_t directory_size;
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

// As Slot.Kind.
enum class SlotKind : uint8_t { kOwn, kInlined, kCall, kExternal, kIndirect };

// A kWaitSite is a LibrarySite of mode `light`, for a call in which programs wait for work.
enum class SiteForm : uint8_t { kSite, kLibrarySite, kLockSite, kWaitSite };

// As SlotShape::symbol. It is never 0.
inline uint32_t symbolHash(const char* name, size_t size) {
  uint64_t hash = 0;
  for (size_t i = 0; i < size; i++) {
    hash = (hash ^ hash >> 29 ^ static_cast<unsigned char>(name[i])) * kKeySpread;
  }
  return static_cast<uint32_t>(hash >> 32) | 1;
}

// A frame or a call within one body. The frames come first, and the calls in the order of offsets.
struct SlotShape {
  uint32_t offset;  // Of a call's Site, from the node.
  uint16_t parent;  // The frame that it lies in.
  SlotKind kind;
  union {
    uint8_t table_bits;  // Of an indirect call.
    SiteForm form;       // Of an external call.
  };
  union {
    uint32_t symbol;  // Of an external call: a hash of the callee's name.
    uint32_t table;   // Of an indirect call: the first entry of its targets' table, or kNoTable.
  };
};

// One compiled function. The shapes of its slots follow it, and then the hashes of its names.
struct Body {
  uint64_t id;         // A hash of the unit's id and `index`.
  uint64_t name_hash;  // As in Counts.Keyed.target.
  int32_t unit;        // Relative to the Body.
  uint32_t index;
  uint32_t slots;
  uint16_t frames;
  uint16_t symbols;
  uint32_t node_size;      // From the Node to the end of its last site.
  uint32_t spare_counter;  // Counts the calls that get the spare node, or is kNoCounter.

  const SlotShape* shapes() const { return reinterpret_cast<const SlotShape*>(this + 1); }
  const uint32_t* symbolHashes() const {
    return reinterpret_cast<const uint32_t*>(shapes() + slots);
  }
};

inline constexpr uint32_t kNoCounter = UINT32_MAX;

// A function that a unit calls, and that has the name and the parameters of one of the C library's.
// Only the linker and the loader decide whether it is that one, so the runtime finds out.
struct Callee {
  enum class Kind : uint64_t {
    kNotAsked,
    kOwn,     // Its calls are no events.
    kUnsure,  // Its events get only such answers as cannot harm a function of the program's own.
    kLibc,
  };

  const void* address;
  const char* name;
  Kind kind;
};

// Events that the pass reports by calling the stub's `hook`, an ordinary C function.
enum class Hook : uint32_t {
  kExit,           // Before exit: (status).
  kImmediateExit,  // Before _exit: (status).
  kExec,           // Before exec.
  kDaemon,         // Before daemon, whose parent leaves by _exit.
  kExecFailed,     // After exec or daemon.
  kLoseAccess,     // Before setuid, chroot and their like.
  kRaise,          // Before raise and kill: (signal).
  kAbort,          // Before abort and a failed assertion.
  kSigaction,      // After it: (signal, the old action or null).
  kSignal,         // After it: (the old handler, signal). Returns what the program should see.
  kSigaltstack,    // After it: (0, the old stack or null).
  kUnloaded,       // After dlclose.
  kBeforeClone,    // (its function, its flags). Returns the function to pass.
  kAfterClone,
  kBeforeSeccompLoad,  // (its context, its Callee, seccomp_export_bpf or null).
  kAfterSeccompLoad,   // (its result).
  kBeforeSystemCall,   // (its number, its first three arguments).
  kAfterSystemCall,    // (its number, its result).
  kAfterMlockall,      // (its result, its flags). Returns what the program should see.
  kDump,               // Returns 0 on success.
  kDumpAndStop,        // As __llvm_profile_dump: nothing more is written until a reset.
  kStop,               // Only the latter.
  kReset,
  kSetFile,      // (a name, as compiler-rt writes them).
  kGetFile,      // (whether only its folder is wanted). Returns a string from malloc.
  kUnsupported,  // (the name of a function of compiler-rt's, a byte that is 0 the first time).
  kMainReturns,  // (status).
};

// The answer that leaves the program as it would be unprofiled.
inline uintptr_t neutralAnswer(Hook hook, uintptr_t first) {
  if (hook == Hook::kGetFile) return 0;
  return hook == Hook::kSignal || hook == Hook::kBeforeClone || hook == Hook::kAfterMlockall ? first
                                                                                             : -1;
}

// What the stub calls. Those that return memory return null on failure. All but `start` and `hook`
// keep errno and the vector registers, and can be called from a signal handler.
//
// `stack` is a fixed distance from the function's stack pointer, and tells its open calls apart.
struct Runtime {
  uint64_t version;  // Stays first in every version.
  bool (*attach)(Unit* unit, bool can_be_unloaded);
  void (*start)(Unit* unit, bool destructors_run);  // Where calling libc is safe.
  uintptr_t (*find_counters)(Unit* unit, uint64_t name_hash, uintptr_t self);
  void (*count_keyed)(KeyedEntry* entry, uint64_t key, KeyedTable table, uint64_t name_hash);
  Node* (*enter)(Unit* unit, const Body* body, uintptr_t self, uintptr_t stack);
  void (*enter_frame)(Frame* frame, uintptr_t stack);
  void (*leave_frame)(Frame* frame, uintptr_t stack);
  void (*enter_library)(Site* site);                     // It counts the call too,
  Site* (*enter_target)(Site* site, uintptr_t address);  // and so do these two.
  void (*enter_lock)(LockSite* site, const void* lock, LockUse use);
  void (*leave_library)(Site* site);
  void (*land)(Frame* frame, uintptr_t stack);  // Control came by an exception or from setjmp.
  uintptr_t (*light)(uintptr_t unit_and_event, uintptr_t first, uintptr_t second, uintptr_t third);
  uintptr_t (*hook)(Hook hook, Callee* callee, uintptr_t first, uintptr_t second, uintptr_t third,
                    uintptr_t fourth);
};

// The executable's note that leads to its Runtime, as an offset from the note's contents.
inline constexpr char kNoteName[] = "pathprof";

static_assert(offsetof(ThreadHead, cursor) == 0 && offsetof(Site, callee) == 0 &&
                  offsetof(Node, key) == 0,
              "the walk from the thread pointer must stay on it");
static_assert(sizeof(Frame) == 24 && sizeof(Node) == 40 && sizeof(SlotShape) == 12);
static_assert(sizeof(KeyedEntry) == 32 && sizeof(KeyedTable) == 8 && sizeof(Body) == 40);
static_assert(sizeof(Unit) == 112 && offsetof(LockSite, library) == offsetof(LibrarySite, library));

}  // namespace pathprof::abi
