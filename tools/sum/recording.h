// The chosen runs of one or more profiles, summed: the input of everything that reports on them.
//
// A Recording has been validated, so its users need not check it again:
//  - Every index in a Description is in range, and so is every counter that one names. An index
//    that the format gives no meaning (the `file` of line 0, the `function` of a CALL) is not.
//  - `inlined_at`, Slot.parent and RecordedContext.parent point backwards, so their chains end, and
//    `inlined_depth` is no longer than its chain. A body's slot 0, and no other, is OWN.
//  - A graph has a block, and a block has as many weights as locations. If `paths` is not 0, block
//    0 has a start and each number below `paths` decodes to a path that ends. `array_paths` is at
//    most `paths`, and each key of a table of paths is in 1..paths.
//  - A description has `estimates` if and only if its mode is LIGHT, and they fit its counters.
//  - An enum holds a value that this release knows, except for EndingCount::kind and the
//    `reason` of a glob's miss.
// Counts and times can be anything up to UINT64_MAX, where they saturate, and names and paths are
// arbitrary bytes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "proto/module.pb.h"
#include "proto/profile.pb.h"
#include "tools/format/context_figures.h"
#include "tools/format/notice.h"

namespace pathprof {

struct KeyedCount {
  uint32_t table = 0;
  uint64_t key = 0;
  uint64_t target = 0;
  uint64_t count = 0;
};

// How a module stands to those of other runs.
struct Lineage {
  std::vector<uint32_t> builds;  // Those that have it, in order, as indices into Recording::builds.

  // If it differs only in its paths from a module that ran later, the id of that one, which has
  // none.
  std::optional<uint64_t> moved_to;
};

struct RecordedModule {
  uint64_t id = 0;
  Lineage lineage;
  std::shared_ptr<const proto::Description> description;
  std::vector<uint64_t> counters;  // description->counters() of them, with its sums shared out.
  std::vector<KeyedCount> keyed;   // Sorted by table, key and target, each of those once.

  // The counts before the sums were shared out, by counter, in order.
  std::vector<std::pair<uint32_t, uint64_t>> incremented;
};

// A proto::Context. No two siblings agree in all the fields up to `kind`.
struct RecordedContext : ContextFigures {
  uint32_t parent = 0;
  uint32_t module = 0;  // An index into Recording::modules. With `body` and `slot`, only for FRAME.
  uint32_t body = 0;
  uint32_t slot = 0;
  uint32_t site = 0;  // A slot of the parent's body if the parent is a FRAME, else 0.
  std::string target;
  proto::Context::Kind kind = proto::Context::FRAME;  // ROOT for context 0 and no other.
  bool recursive = false;
};

// One thread over all of its runs or, where many have one name, all of those.
struct RecordedThread {
  std::string name;
  uint32_t tid = 0;  // 0 for several threads.
  uint64_t threads = 0;
  bool main = false;
  uint64_t cpu_ns = 0;
  uint64_t yardstick_ns = 0;
  uint64_t yardstick_instructions = 0;
  std::vector<RecordedContext> contexts;  // Empty without timers.

  // Format 1.0 says neither which pools leak nor what the probes cost.
  bool isOfFirstFormat() const { return yardstick_instructions == 0; }
};

struct EndingCount {
  int kind = 0;  // A proto::Ending::Kind.
  int code = 0;
  uint64_t count = 0;
};

// The runs of one build of one program. To the user a run is all that one process wrote.
struct RunSummary {
  std::string program;                 // The executable of the newest run,
  std::vector<std::string> arguments;  // and its command line.
  std::vector<std::string> hosts;      // Sorted. Past 64, only the first.
  bool more_hosts = false;
  uint64_t runs = 0;
  uint64_t processes = 0;  // Fewer than `runs` if a process's writes went to several files.
  std::vector<EndingCount> endings;  // The last of each run, sorted by kind and code.
  uint64_t first_start_unix_ns = 0;
  uint64_t last_start_unix_ns = 0;
  uint64_t begin_unix_ns = 0;  // Of all the time that they cover. Both are 0 in format 1.0.
  uint64_t end_unix_ns = 0;
  uint64_t wall_ns = 0;  // Summed over runs.
  uint64_t tick_ns = 0;  // The greatest of any run, as is the clock's cost.
  uint32_t clock_cost_ns = 0;
};

// An executable or a shared library. Those of one name are one.
struct RecordedObject {
  std::string name;
  bool executable = false;
  std::vector<uint32_t> modules;       // Indices into Recording::modules, an executable's too.
  std::vector<std::string> functions;  // Sorted. As in proto::SharedObject.
};

// Of one copy of a function's code, over all threads. Its buckets, bands and shares are each there
// once and in order, and the slowest call is first.
struct RecordedLatency {
  uint32_t module = 0;  // An index into Recording::modules.
  proto::Latency figures;
};

// What PATHPROF_CLOCK and PATHPROF_TRACE added. Figures that should agree may not quite.
struct RecordedTimings {
  // What every `frame` below is an index into. They have no figures, and the packets' own are
  // empty.
  std::vector<RecordedContext> frames;

  std::vector<proto::ClockGlob> clock_globs;
  std::vector<RecordedLatency> latencies;
  std::vector<proto::LockWaits> lock_waits;  // Those of many processes are folded: see lock_sum.h.

  // By process, thread and start. No event is past its trace's end, and each LOCK_WAIT has its
  // wait.
  std::vector<proto::Trace> traces;
};

struct Recording : RecordedTimings {
  std::vector<RecordedModule> modules;  // Sorted by id.
  std::vector<RecordedThread> threads;  // Main threads first, then by name.
  std::vector<RecordedObject> objects;  // Sorted by name. Format 1.0 has none.
  std::vector<RunSummary> builds;       // The newest first. Never empty.
  uint64_t runs_used = 0;
  uint64_t runs_left_out = 0;
  std::vector<Notice> notices;
};

}  // namespace pathprof
