// The resolved profile, on which every view, export and comparison builds.
//
// buildProfile does only what every report needs. The rest is worked out on request:
//   flow_graph.h   a function's blocks, edges and lines
//   call_graph.h   callers and callees
//   line_table.h   counts, branch shares and times by source line
//   source_text.h  the source files' text
//   shown_names.h  short names that can be told apart
//
// tools/shape can then leave out some of the time, and join frames.
//
// Strings are valid UTF-8 unless they say otherwise, but may hold control characters and markup.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/model/call_tree.h"
#include "tools/model/figures.h"
#include "tools/model/graph_counts.h"

namespace pathprof {

struct Recording;
namespace proto {
class Description;
class Graph;
}  // namespace proto

struct SourceFile {
  std::string path;      // For showing.
  std::string raw_path;  // For opening: the bytes that the compiler saw.
  std::string md5;       // 16 bytes, or empty.
  bool is_system = false;
};

// A translation unit, and what its indices mean in the profile.
struct Unit {
  const proto::Description* description = nullptr;
  std::vector<FileId> files;
  std::vector<FunctionId> functions;

  // The line of one of the description's locations, which count from 1.
  SourceLine line(uint32_t location) const;
};

// One control-flow graph of a function, with the counts of all copies that have that graph.
struct Variant {
  uint32_t unit = 0;   // The first copy: an index into Profile::units,
  uint32_t index = 0;  // and one into that unit's functions.
  uint32_t copies = 1;
  uint64_t entries = 0;
  uint64_t possible_paths = 0;  // 0 in mode EDGES.
  GraphCounts counts;

  bool ran() const;
  Count entered() const;  // `entries`, marked if that is an estimate.
};

// What the counters and the call trees say of a function.
struct FunctionFigures {
  Count calls = kUnknownCount;  // A lower bound where some calls were inlined with no count.
  uint64_t resumptions = 0;     // The arcs into it count these as well as `calls`.

  // Whether its times were measured. If not, they must be shown as absent and not as 0, though a
  // small inlined function has in `total` the time of the calls that it made.
  bool timed = false;
  bool recursive = false;
  Time self;
  Time total;  // Recursion is counted once.
  uint64_t clocked_calls = 0;
  Longest longest;
  uint64_t overhead_ns = 0;  // What was taken out of `self` as the cost of its probes.
};

struct Function : FunctionFigures {
  enum class Kind : uint8_t {
    kProfiled,     // Defined in a unit that was built with pathprof.
    kLibrary,      // Known only from the calls to it.
    kPlaceholder,  // Not code: the function of the overflow node.
    kOverhead,     // Not code: the function of the overhead nodes.
    kSystem,       // Stands for a call into system headers, with all that it ran there.
    kGroup,        // Stands for the functions of one file, class or the like.
  };

  enum class Presence : uint8_t {
    kShown,
    kLeftOut,  // It has no frame in the chosen threads and stacks.
    kJoined,   // Its frames are shown as part of others.
  };

  std::string symbol;  // Mangled. Several functions can share one: see function_index.cpp.
  Kind kind = Kind::kProfiled;
  bool local = false;
  bool artificial = false;  // The compiler declared it, as it does an implicit constructor.
  SourceLine definition;
  uint32_t unit = kNone;  // The first unit that defines it.
  std::string skipped;    // If set, why it is not instrumented.
  std::string library;    // The name of the executable or shared object that holds it, if known.

  bool has_timers = false;              // Some unit gives it frames of its own.
  bool counted_without_timers = false;  // A unit whose frames have no calls counts its calls.
  bool is_sampled = false;  // In a unit of mode LIGHT, any sample in its code would have a frame.

  // In the whole profile, whatever is then left out: its calls, and those of them that had frames.
  Count all_calls = kUnknownCount;
  uint64_t framed_calls = 0;

  Presence presence = Presence::kShown;
  bool charged_to_caller = false;   // It is folded or hidden, so its time is its caller's line's.
  FunctionId folded_as = kNone;     // The kSystem function that a call to it is shown as.
  std::vector<FunctionId> members;  // Of a stand-in: those whose counts it sums.

  // Units can compile one inline function to different graphs. The most entered comes first.
  std::vector<Variant> variants;

  std::string name() const;  // Demangled, anew on each call.
  bool ran() const;
  bool isCompilerMade() const;  // It is artificial, or a thunk or the like: no source defines it.
  bool isOverhead() const { return kind == Kind::kOverhead; }
  bool isStandIn() const { return kind == Kind::kSystem || kind == Kind::kGroup; }

  // Whether so much was taken out that what is left rests on the correction.
  bool muchCorrected() const { return overhead_ns > self.wall_ns; }

  uint64_t unfinishedPaths() const;
};

struct ThreadProfile {
  std::string name;
  uint32_t tid = 0;    // 0 for several threads.
  uint64_t count = 1;  // How many threads this is.
  bool main = false;
  uint64_t wall_ns = 0;
  uint64_t cpu_ns = 0;  // As the kernel counted it. Reports use the tree's, which adds up.
  CallTree tree;
  CallTree unjoined;  // `tree` before frames were joined. Empty if none were.

  uint64_t samples = 0;  // The ticks that divided its time among frames.
  bool has_probe_costs = false;
  double flat_overhead_ns = 0;  // Without those: its calls, priced at fixed rates.

  Time total() const;  // Without timers, only the kernel's CPU time.
};

// A sentence that bears on some figures.
struct Note {
  enum class Topic : uint8_t { kEverything, kTimes, kCodeCounts };

  Topic topic = Topic::kEverything;
  std::string text;
  std::string advice = {};  // What to do about it on the command line.

  std::string whole() const { return advice.empty() ? text : text + ' ' + advice; }
};

struct Summary {
  std::vector<std::string> commands;  // Each distinct command line, up to a few.
  std::vector<std::string> hosts;
  std::vector<std::string> modes;      // Such as "all": each mode that some unit was built in.
  std::vector<std::string> compilers;  // Such as "clang 19.1.7 -O2": that of most units first.
  std::vector<std::string> endings;    // Such as "exited with status 0": each distinct one.
  uint64_t runs = 0;
  uint64_t processes = 0;
  uint64_t threads = 0;
  uint64_t start_unix_ns = 0;

  bool has_times = false;
  bool has_paths = false;
  bool has_graphs = false;  // Block and edge counts, from paths or edges.
  bool has_lines = false;
  bool has_estimates = false;    // Some unit is of mode LIGHT,
  bool is_all_light = false;     // or each is. Then no frame has calls, and no overhead is known.
  bool has_probe_costs = false;  // The profile says what its probes cost, as format 1.0 does not,
  bool corrected = false;        // and that has been taken out of the self times.

  uint64_t elapsed_ns = 0;  // On the wall clock, summed over processes.
  uint64_t wall_ns = 0;     // Summed over threads: the 100% of every percentage.
  uint64_t cpu_ns = 0;      // The part of `wall_ns` that was not spent waiting.
  uint64_t outside_ns = 0;  // The part of `wall_ns` that was spent outside profiled code.
  uint64_t sampled_ns = 0;  // The part of `wall_ns` that samples gave to short calls.
  uint64_t samples = 0;     // How many samples there were.
  uint64_t tick_ns = 0;
  uint64_t overhead_ns = 0;  // An estimate of what pathprof itself added, taken out or not.

  Count calls;             // Of profiled functions. It is exact, an estimate or unknown.
  uint64_t paths_run = 0;  // Distinct paths.
  uint64_t unfinished_paths = 0;

  // Too few samples, unfinished paths, no lines, a full tree. The notices of the reader and the
  // runtime are in Recording::notices.
  std::vector<Note> notes;

  // What can be said of code that has a count above 0.
  const char* ranOrSeen() const { return has_estimates ? "seen" : "ran"; }
};

// One thing that was done to the profile's times, for the report to own up to.
struct ShapeStep {
  enum class Kind : uint8_t { kThread, kSkipThread, kFocus, kIgnore, kFold, kHide, kGroup };

  Kind kind = Kind::kThread;
  std::vector<std::string> arguments;
  Time time;  // What it left out or, from kFold on, what it moved to other frames.
  std::vector<bool> matches = {};  // By function, if its patterns are for frames.

  bool leavesOut() const { return kind < Kind::kFold; }
};

// The part of the trace that --from and --to chose, on the timeline's axis.
struct ChosenSpan {
  uint64_t begin_ns = 0;
  uint64_t end_ns = 0;
  uint64_t elapsed_ns = 0;  // As in Summary, as are the notes.
  std::vector<Note> notes;
};

struct Profile {
  Summary summary;
  std::vector<SourceFile> files;
  std::vector<Unit> units;
  std::vector<Function> functions;     // Those that never ran too, in no useful order.
  std::vector<ThreadProfile> threads;  // The main thread first, then by CPU time.
  CallTree tree;                       // All of `threads` together.

  // The stacks that latencies, traces and waits for locks refer to, with no figures and never
  // shaped; and the node of each of Recording::frames.
  CallTree stacks;
  std::vector<NodeId> stack_of_frame;

  std::shared_ptr<const Recording> recording;  // Owns the units' descriptions.
  bool raw_times = false;                      // The probes' cost is left in each function's time.
  bool is_partial = false;                     // Some time was left out.
  std::optional<ChosenSpan> span;
  std::vector<ShapeStep> shape;

  // The time of paths and lines comes from the frames in which their code really ran. So where
  // frames were joined, this keeps what `tree` and `functions` had before.
  struct Measured {
    CallTree tree;
    std::vector<FunctionFigures> functions;
  };
  std::optional<Measured> before_joining;

  const CallTree& measuredTree() const { return before_joining ? before_joining->tree : tree; }
  const FunctionFigures& measured(FunctionId id) const;

  // The function's name, or "[outside profiled code]" for the root's kNone.
  std::string name(FunctionId function) const;

  const proto::Graph& graph(const Variant& variant) const;
};

struct ProfileOptions {
  bool raw_times = false;  // Leaves the probes' cost in each function's time.
};

Profile buildProfile(Recording recording, const ProfileOptions& options = {});

}  // namespace pathprof
