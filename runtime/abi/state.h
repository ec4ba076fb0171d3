// What a process has recorded. It all lies in chunks, which with PATHPROF_LIVE are parts of a file,
// so this is also that file's layout. Any change to it needs a new kLayoutVersion, and the tools
// must go on reading the old one.
//
// A counter is never cleared. Beside it stands how much of it has been written, so that each run
// holds only what is new, and the writer never stores to what a running thread increments.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi/abi.h"

namespace pathprof::rt {

inline constexpr uint64_t kChunkMagic = 0x31304556494c5050;  // "PPLIVE01"
inline constexpr uint64_t kLayoutVersion = 2;

// A chunk's size, and so its place in a live file, is a multiple of this.
inline constexpr uint64_t kChunkUnit = 4096;

// A clock that takes longer than this to read is dear, and fewer calls are then clocked.
inline constexpr uint64_t kDearClockNs = 200;

struct Glob;
struct ChosenFrame;
struct Journal;
struct LightState;
struct Lock;
struct Ring;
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
  uint64_t name_hash;  // Known once the function, if instrumented, has been entered,
  bool has_timers;     // as is this.
  Bytes name;          // If it is a library's: its name there,
  uint64_t file;       // and a hash of that library's name and address.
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

// A function that is called from another file, or a unit, and the file that holds it.
struct Resident {
  uint64_t key;  // The function's abi::symbolHash, or the unit's id.
  Resident* children[2];
  Resident* next;
  Bytes name;
  uint64_t is_wanted;  // The writer's: a context of this run calls it.
};

// The executable or a shared library.
struct LoadedFile {
  uint64_t key;  // A hash of its path.
  LoadedFile* children[2];
  LoadedFile* next;
  Bytes name;  // Empty for the executable.
  Resident *units, *functions;
  uint64_t has_listed_imports;
};

// The figures that are summed for each context. Each has the name of its field in the schema, and
// one that is added here is stored and written with no other change. Only the runtime adds to
// them, and atomically, so the writer clears them. Few contexts ever have the rare ones.
#define PATHPROF_COMMON_FIGURES(X) X(kClockedCalls) X(kClockedNs) X(kSetupNs)
#define PATHPROF_RARE_FIGURES(X) \
  X(kOwnTicks) X(kLentTicks) X(kTicks) X(kStalledNs) X(kOffCpuNs) X(kSharedOffCpuNs)
#define PATHPROF_FIGURES(X) PATHPROF_COMMON_FIGURES(X) PATHPROF_RARE_FIGURES(X)

#define PATHPROF_FIGURE_INDEX(name) name,
#define PATHPROF_FIGURE_ONE(name) +1  // NOLINT(bugprone-macro-parentheses)
enum Figure : unsigned { PATHPROF_FIGURES(PATHPROF_FIGURE_INDEX) kFigureCount };
inline constexpr unsigned kCommonFigures = PATHPROF_COMMON_FIGURES(PATHPROF_FIGURE_ONE);
#undef PATHPROF_FIGURE_INDEX
#undef PATHPROF_FIGURE_ONE

// The part of a record that is made when first needed.
struct RareFields {
  uint64_t figures[kFigureCount - kCommonFigures];
  uint64_t calls_at_sample;
  abi::Record* overflow;  // Where its new callees go, now that the tree is full.
  Bytes target;           // The name of a library's function that was called through a pointer,
  uint64_t target_file;   // and a hash of that library's name and address.
};

// A copy of an abi::Body, which outlives the library that it came in. Its shapes follow it.
struct Code {
  uint64_t key;  // The body's id.
  Code* children[2];
  uint64_t module;
  uint32_t index;
  uint32_t slots;
  uint32_t frames;
  uint32_t node_size;

  abi::SlotShape* shapes() { return reinterpret_cast<abi::SlotShape*>(this + 1); }
};

// An entry of a record's map, by which the slow path finds what a site's one word cannot hold.
struct Link {
  uint64_t key;
  Link* children[2];
  union {
    abi::Node* node;
    abi::Target* target;
  };
};

enum class RecordKind : uint8_t {
  kFunction,  // A node's own frame.
  kInlined,
  kLibrary,        // The callee of a direct call.
  kLibraryTarget,  // The callee of an indirect call.
  kRoot,
  kOverflow,
  kDissolved,  // It was made for a library's function, which then proved to have timers.
};

// The values of Record::clocked, which is 0 for a frame that does not read the clock.
enum Clocking : uint8_t {
  kOnTrial = 1,  // Until it proves short.
  kPinned,       // However short, because its time may explain a slow call of a chosen frame.
  kChosen,       // By PATHPROF_CLOCK.
};

struct ThreadProfile;

}  // namespace pathprof::rt

namespace pathprof::abi {

// A frame in the tree: all that instrumented code does not touch.
struct Record {
  Record* parent;
  Frame* frame;
  rt::ThreadProfile* profile;
  rt::RecordKind kind;
  uint8_t clocked;
  uint8_t recursive;
  uint8_t leaky;        // As Context.leaky.
  uint32_t generation;  // The process's, once it is in its profile's list.
  uint32_t depth;
  uint32_t trial_calls;  // Clocked calls since the last decision, and their time.
  uint64_t trial_ns;
  uint64_t entered_ns;
  uint64_t longest_ns;
  uint64_t figures[rt::kCommonFigures];
  rt::RareFields* rare;

  rt::Code* code;  // Of the node that it is in, or that calls it if it is a library's frame.
  rt::Link* links;
  Record*
      epoch;  // Of a node: its nearest ancestor, or itself, whose function was new to the stack.
  uint32_t slot;  // Of a function or a target: the slot that calls it. Otherwise its own.

  // The writer's.
  uint32_t number;
  Record* next;
  uint64_t written_calls;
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
  abi::Node* root;
  uint64_t tree_bytes;
  uint64_t yardstick_ns, yardstick_instructions;
  Journal* journal;  // See journal.h. Null unless a setting needs it.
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
  uint64_t keyed_entries;

  uint64_t settled_ns;  // All time up to here has been given to some frame.
  uint64_t tick;
  uint64_t coarse_ns;
  uint64_t cpu_ns, cpu_read_ns;  // The last reading of its CPU clock, and when that was.
  uint64_t sleeps;               // How often it had given up the CPU, when last asked.
  uint64_t samples;
  uint64_t started_ns, readings;  // When timing began, and how often it has read the clock since.
  abi::Record* position;          // Where the last reading of the clock left it.
  abi::Record* waiter;            // The library call in which it most likely waits.
  Journal* journal;               // Its profile's.
  LightState* light;              // Null until it runs code of that mode. It is in no chunk.
};

// What the reader is told about, as bits of Process::troubles.
enum Trouble : unsigned {
  kOutOfMemory,
  kTooManyPaths,
  kTooManyUnits,
  kFiberMoved,
  kTickStopped,
  kTreeCrowded,
  kWriteLost,
  kUnseenFork,
  kNoCpuClock,
  kCoarseClock,
  kNoSignals,
  kCutByFilter,
  kLaunched,
  kJournalFull,
  kTroubleCount
};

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
  Code* codes;
  uint32_t generation;  // 1 in the process that began counting, and 1 more after each fork.
  uint64_t start_ns;    // The clock's reading at `start_unix_ns`.

  LoadedFile *files, *files_by_path;
  Resident *placed_units, *placed_functions;

  Glob* globs;
  ChosenFrame* chosen_frames;
  uint64_t some_lack_timers;
  Lock *locks, *locks_by_address;

  uint64_t has_estimates;  // Some module is of mode `light`.
};

}  // namespace pathprof::rt
