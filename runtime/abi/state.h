// What a process has recorded. It all lies in chunks, which with PATHPROF_LIVE are parts of a file,
// so this is also that file's layout: any change to it needs a new kLayoutVersion.
//
// A counter is never cleared. Beside it stands how much of it has been written, so that each run
// holds only what is new, and the writer never stores to what a running thread increments.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi/abi.h"

namespace pathprof::rt {

inline constexpr uint64_t kChunkMagic = 0x31304556494c5050;  // "PPLIVE01"
inline constexpr uint64_t kLayoutVersion = 1;

// A chunk's size, and so its place in a live file, is a multiple of this.
inline constexpr uint64_t kChunkUnit = 4096;

struct Process;
struct Thread;

struct Chunk {
  uint64_t magic;
  uint64_t layout_version;
  Chunk* address;
  uint64_t size;
  Process* process;
  Chunk* next;
  uint64_t used;
};

struct Arena {
  Chunk* current;
};

struct Bytes {
  const void* data;
  uint64_t size;
};

// A function's address, as the target of indirect calls.
struct Address {
  uint64_t key;
  Address* children[2];
  uint64_t name_hash;  // Known once the function, if instrumented, has been entered.
};

struct KeyedRecord {
  KeyedRecord* next;
  uint64_t* count;
  uint64_t key;     // In a table of paths.
  Address* target;  // In a table of targets.
  uint64_t table;
  uint64_t written;
};

// One thread's counters for one unit.
struct CounterBlock {
  CounterBlock* next;
  Thread* thread;  // Null for what was counted before the unit was attached.
  uint64_t* counters;
  uint64_t* written;
  KeyedRecord* keyed;
};

// A unit, which outlives the library that it came in and serves again if that is loaded anew.
struct Module {
  uint64_t key;  // The unit's id.
  Module* children[2];
  Module* next;
  Bytes description;
  uint64_t plain_counters;
  uint64_t index;  // In a ThreadHead, from 1.
  CounterBlock* blocks;
};

// The figures that are summed for each context. Each has the name of its field in the schema, and
// one that is added here is stored and written with no other change.
#define PATHPROF_FIGURES(X) \
  X(kClockedCalls) X(kClockedNs) X(kOwnTicks) X(kLentTicks) X(kTicks) X(kStalledNs) X(kOffCpuNs)

#define PATHPROF_FIGURE_INDEX(name) name,
enum Figure : unsigned { PATHPROF_FIGURES(PATHPROF_FIGURE_INDEX) kFigureCount };
#undef PATHPROF_FIGURE_INDEX

// As Context.Kind.
enum class RecordKind : uint8_t { kFrame, kRoot, kLibraryTarget, kProfiledTarget, kOverflow };

struct ThreadProfile;

}  // namespace pathprof::rt

namespace pathprof::abi {

struct Link {
  uint64_t key;
  Link* children[2];
  Node* node;
};

// A frame in the tree: all that instrumented code does not touch.
struct Record {
  Record* parent;
  Slot* slot;
  rt::ThreadProfile* profile;
  uint64_t id;  // For a node's own frame: what its key is made from.

  uint8_t clocked;
  uint8_t recursive;
  uint8_t on_cycle;  // Its node may be entered again before it returns.
  rt::RecordKind kind;
  uint32_t trial_calls;  // Clocked calls since the last decision, and their time.
  uint64_t trial_ns;
  uint64_t entered_ns;
  uint64_t calls_at_sample;
  uint64_t longest_ns;
  uint64_t figures[rt::kFigureCount];

  Record* next;
  uint64_t module;
  uint32_t body;
  uint32_t site;
  uintptr_t address;  // Of a target that has not been named yet.
  rt::Bytes target;
  Record* epoch;  // The nearest ancestor, or itself, whose function was new to the stack.
  Link* folded;   // The contexts that are shared beneath this epoch, or this overflow.

  // The writer's.
  uint64_t written[rt::kFigureCount];
  uint64_t written_calls;
  Record* next_to_write;
  uint32_t number;
  uint32_t wanted;
};

}  // namespace pathprof::abi

namespace pathprof::rt {

// What is reported of one thread: its name, its CPU time and its call tree. Once there are many,
// later threads share them.
struct ThreadProfile {
  ThreadProfile* next;
  Thread* thread;
  char name[16];
  uint32_t tid;
  uint32_t main;
  uint64_t threads, written_threads;
  uint64_t cpu_ns, written_cpu_ns;
  abi::Record* records;  // Newest first, so a parent comes after its children.
  abi::Slot* root;
};

enum class ThreadState : uint32_t { kStarting, kRunning, kEnded };

// The memory that a running thread writes. It passes to a new thread once that one is gone.
struct Thread {
  Thread* next;
  abi::ThreadHead* head;
  ThreadState state;
  uint32_t tid;
  ThreadProfile* profile;
  ThreadProfile* shared_profile;

  Arena hot;  // Nodes and counters, in whole cache lines.
  Arena cold;
  uint64_t tree_bytes;
  uint64_t keyed_entries;

  uint64_t settled_ns;  // All time up to here has been given to some frame.
  uint64_t tick;
  uint64_t coarse_ns;
  uint64_t cpu_ns, cpu_read_ns;  // The last reading of its CPU clock, and when that was.
  abi::Record* position;         // Where the last slow event left it.
  abi::Record* last_library;
};

// What the reader is told about, as bits of Process::troubles.
enum Trouble : unsigned { kOutOfMemory, kTooManyPaths, kTooManyUnits, kFiberMoved, kTroubleCount };

struct Process {
  Bytes schema, program, arguments, host;
  uint64_t id;
  uint32_t pid;
  uint32_t sequence;
  uint64_t start_unix_ns;
  uint64_t written_until_ns;
  uint64_t tick_ns;
  uint64_t clock_cost_ns;
  uint64_t troubles;

  Arena arena;
  Chunk* chunks;
  Module* modules;
  Module* modules_by_id;
  uint64_t module_count;
  Address* addresses;
  Thread* threads;
  ThreadProfile* profiles;
  uint64_t profile_count;
};

}  // namespace pathprof::rt
