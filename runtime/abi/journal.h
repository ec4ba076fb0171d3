// What PATHPROF_CLOCK and PATHPROF_TRACE record. It is part of the layout in state.h.
//
// The call tree sums all calls. A thread's journal keeps what tells them apart: when each was made,
// how long it took and what it did. Only that thread writes to it.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/directory.h"
#include "runtime/abi/state.h"

namespace pathprof::rt {

// A sum that only grows, and how much of it has been written.
struct Tally {
  uint64_t value;
  uint64_t written;
};

// A name that a glob matches.
struct Match {
  uint64_t key;
  Match* children[2];
  Match* next;
  Bytes name;      // Empty while all of its calls can be clocked.
  uint64_t flags;  // The abi::NameFlags of all units.
};

struct Glob {
  Glob* next;
  Bytes text;  // A null follows it.
  uint64_t has_frames;
  Match *matches, *matches_by_name;
};

// A frame that a glob matches, in any calling context.
struct ChosenFrame {
  uint64_t key;
  ChosenFrame* children[2];
  uint64_t module;
  uint32_t body, slot;
  uint32_t function;
  uint32_t graph;  // As in the directory, as is the table.
  uint32_t table;
  uint32_t span_count;
  abi::CounterSpan* spans;
};

// As Latency.buckets and Latency.Band.
inline constexpr uint64_t kBucketsPerBand = 8;

inline uint64_t bucketOf(uint64_t ns) {
  const int shift = 58 - __builtin_clzll(ns | 32);
  return 32 * static_cast<uint64_t>(shift) + (ns >> shift);
}

// The fields of Latency.Work.Share, in their order.
enum ShareFigure : unsigned {
  kShareNs,
  kShareCalls,
  kShareBlockedNs,
  kSharePreemptedNs,
  kShareTicks,
  kShareFigures
};

struct Share {
  abi::Record* frame;
  uint64_t figures[kShareFigures];
};

// A path's counter, or its key in a table.
struct PathPlace {
  uint64_t index;
  uint64_t is_keyed;
};

struct BandShare {
  uint64_t key;
  BandShare* children[2];
  BandShare* next;
  abi::Record* frame;
  Tally figures[kShareFigures];
};

struct BandCount {
  uint64_t key;
  BandCount* children[2];
  BandCount* next;  // The plain counters are in order.
  PathPlace place;
  Tally count;
};

struct Band {
  uint64_t key;
  Band* children[2];
  Band* next;
  Tally buckets[kBucketsPerBand];
  Tally calls, counted_calls;
  BandShare *shares, *shares_by_frame;
  BandCount *counts, *counts_by_place;
};

inline constexpr uint32_t kSlowCalls = 10;
inline constexpr uint32_t kSharesOfSlowCall = 16;
inline constexpr uint32_t kCountsOfSlowCall = 48;

// The thread fills it again and again, so a copy is good only if `version` was even and has stayed.
struct SlowCall {
  uint64_t version;
  uint64_t written_version;  // If the two are equal, the place is free.
  uint64_t start_ns, ns;
  abi::Record* frame;
  uint32_t tid;
  uint32_t share_count;
  uint64_t count_limit;  // 1 + the number of `counts`, once those are known.
  Share shares[kSharesOfSlowCall];
  struct {
    PathPlace place;
    uint64_t count;
  } counts[kCountsOfSlowCall];
};

struct Stopwatch;  // The recorder's own: see record/stopwatch.h.

// One thread's calls of one chosen frame.
struct Latency {
  Latency* next;
  const ChosenFrame* chosen;
  Tally total_ns;
  uint64_t longest_ns;
  Band *bands, *bands_by_number;
  SlowCall* slowest[kSlowCalls];
};

struct Lock {
  uint64_t key;  // Its address.
  Lock* children[2];
  Lock* next;
  uint64_t file;  // A hash of the name and place of the file that it lies in, until it is named.
  Bytes symbol;
  uint64_t offset;
};

// The waits for one lock from one stack, which one other stack ended.
struct LockWaits {
  uint64_t key;
  LockWaits* children[2];
  LockWaits* next;
  Lock* lock;
  abi::LockUse use;
  uint32_t releaser_tid;
  abi::Record* frame;
  abi::Record* releaser;
  Tally waits, ns;
  uint64_t longest_ns;
};

// As Trace.Kind.
enum class EventKind : uint8_t {
  kEnter,
  kLeave,
  kSample,
  kBlocked,
  kPreempted,
  kLockWait,
  kEnd,
  kOwnSample,
  kClocked,
  kUnclocked,
};

struct Event {
  uint64_t ns;
  union {
    abi::Record* frame;
    LockWaits* waits;  // Of a kLockWait.
    uint64_t index;    // In the writer's copy.
  };
  uint64_t amount : 56;
  EventKind kind : 8;
};

// A thread's latest events follow this. Their times never fall, so a reader that goes back from the
// latest knows by a rise that it has come to those which were overwritten meanwhile.
struct Ring {
  uint64_t capacity;
  uint64_t count;  // Of all that were ever added. Event n is at n % capacity.
  uint64_t next_place;
};

// A call that found its lock taken, and has not returned.
struct OpenWait {
  abi::Record* frame;  // Null if there is none.
  uint64_t address;
  uint64_t start_ns;
  abi::LockUse use;
  Lock* lock;  // The writer's: that of some recent `address`.
};

// It belongs to a ThreadProfile. The ring passes with a Thread from one journal to the next.
struct Journal {
  uintptr_t busy_at;  // While it is being changed: where on the stack.
  uint64_t bytes;     // That it has taken, besides the ring.
  uint64_t noted_ns;  // It has all the thread's time up to here.
  uint64_t sleeps;
  uint64_t switches, switches_read_ns;
  uint64_t unnoted_off_cpu_ns;  // Any thread may add to this.

  Latency* latencies;
  Stopwatch *stopwatches, *stopwatches_by_frame;
  Stopwatch* running;        // Those whose frame has a call that is being taken apart.
  uint64_t has_many_stacks;  // So it seems: a call has begun or ended above one that was open.

  Ring* ring;
  uint64_t end_of_events;  // In the ring's count, once another journal has it.
  uint64_t written_events;
  uint64_t written_ns;
  abi::Record* found_in;  // Where the writer last found the thread, and when.
  uint64_t found_ns;

  OpenWait wait;
  LockWaits *lock_waits, *lock_waits_by_key;
  uint64_t lock_wait_count;
};

}  // namespace pathprof::rt
