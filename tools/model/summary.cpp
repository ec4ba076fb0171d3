#include "tools/model/summary.h"

#include <algorithm>
#include <string>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "runtime/abi/state.h"
#include "tools/base/text.h"
#include "tools/format/ending.h"
#include "tools/model/function_index.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

constexpr size_t kMostListed = 8;
constexpr double kUnclockedCallNs = 2;
constexpr double kIncrementNs = 0.3;

// With fewer samples, a share of a tenth is known to no better than 60% of itself.
constexpr uint64_t kEnoughSamples = 100;

constexpr double kNotableInterruptions = 0.1;

void addDistinct(std::vector<std::string>& list, std::string item) {
  if (list.size() < kMostListed && std::ranges::find(list, item) == list.end()) {
    list.push_back(std::move(item));
  }
}

void describeRuns(const Recording& recording, Summary& summary) {
  summary.runs = recording.runs_used;
  summary.start_unix_ns = recording.builds.front().first_start_unix_ns;
  for (const RunSummary& build : recording.builds) {
    addDistinct(
        summary.commands,
        toUtf8(build.arguments.empty() ? build.program : absl::StrJoin(build.arguments, " ")));
    for (const std::string& host : build.hosts) addDistinct(summary.hosts, toUtf8(host));
    for (const EndingCount& ending : build.endings) {
      addDistinct(summary.endings, describeEnding(ending.kind, ending.code));
    }
    addTo(summary.processes, build.processes);
    addTo(summary.elapsed_ns, build.wall_ns);
    summary.start_unix_ns = std::min(summary.start_unix_ns, build.first_start_unix_ns);
    summary.tick_ns = std::max(summary.tick_ns, build.tick_ns);
  }
}

void describeCode(const Profile& profile, Summary& summary) {
  for (const Unit& unit : profile.units) {
    addDistinct(summary.modes,
                absl::AsciiStrToLower(proto::Description::Mode_Name(unit.description->mode())));
    summary.has_lines |= unit.description->has_lines();
  }
  std::ranges::sort(summary.modes);
  for (const Function& function : profile.functions) {
    if (function.kind == Function::Kind::kProfiled) addTo(summary.calls, function.calls.value);
    addTo(summary.unfinished_paths, function.unfinishedPaths());
    for (const Variant& variant : function.variants) {
      summary.has_graphs = true;
      summary.has_paths |= variant.possible_paths > 0;
      summary.paths_run += variant.counts.paths.size();
    }
  }
}

void describeTimes(const Profile& profile, Summary& summary) {
  for (const ThreadProfile& thread : profile.threads) {
    addTo(summary.threads, thread.count);
    addTo(summary.cpu_ns, thread.cpu_ns);
  }
  summary.has_times = !profile.tree.empty();
  if (!summary.has_times) return;
  const Node& root = profile.tree.nodes[0];
  summary.wall_ns = root.total.wall_ns;
  summary.cpu_ns = root.total.cpu_ns;
  summary.outside_ns = root.self.wall_ns;
  for (const Node& node : profile.tree.nodes) addTo(summary.sampled_ns, node.self.sampled_ns);
}

// Samples matter only where they divide time among frames. So the ticks in a clocked frame with no
// callees, such as a sleep, are not counted, unless it is leaky and so shares its parent's pool. A
// stall is measured, and is one sample however long it is.
uint64_t samplesIn(const RecordedThread& thread) {
  uint64_t samples = 0;
  std::vector<bool> has_callees(thread.contexts.size());
  for (size_t i = thread.contexts.size(); i-- > 0;) {
    const RecordedContext& context = thread.contexts[i];
    has_callees[context.parent] = true;
    addTo(samples, context.ticks);
    if (has_callees[i] || context.leaky != 0) addTo(samples, context.own_ticks);
  }
  return samples;
}

// A loop adds to a bulk counter once, so its count is no number of increments.
uint64_t incrementsIn(const RecordedModule& module) {
  const auto& listed = module.description->bulk_counters();
  const absl::flat_hash_set<uint32_t> bulk(listed.begin(), listed.end());
  uint64_t increments = 0;
  for (const auto& [counter, count] : module.incremented) {
    if (!bulk.contains(counter)) addTo(increments, count);
  }
  return increments;
}

// Where the profile does not say what its probes cost, they are priced at fixed rates.
void describeProbes(const Recording& recording, const ProfileOptions& options, uint64_t probes_ns,
                    Summary& summary) {
  const double clocked_call_ns = 2.0 * clockCostNs(recording);
  double overhead_ns = 0;
  for (const RecordedThread& thread : recording.threads) {
    if (options.keep_thread && !options.keep_thread(toUtf8(thread.name), thread.tid)) continue;
    addTo(summary.samples, samplesIn(thread));
    summary.has_probe_costs |= !thread.contexts.empty() && !thread.isOfFirstFormat();
    for (const RecordedContext& context : thread.contexts) {
      overhead_ns += clocked_call_ns * context.clocked_calls +
                     kUnclockedCallNs * excess(context.calls, context.clocked_calls);
    }
  }
  if (summary.has_probe_costs) {
    summary.corrected = !options.raw_times;
    summary.overhead_ns = probes_ns;
    return;
  }
  // The counters do not say which thread added to them.
  if (!options.keep_thread) {
    for (const RecordedModule& module : recording.modules) {
      overhead_ns += kIncrementNs * incrementsIn(module);
      for (const KeyedCount& entry : module.keyed) overhead_ns += kIncrementNs * entry.count;
    }
  }
  summary.overhead_ns = wholeNumber(overhead_ns, summary.cpu_ns > 0 ? summary.cpu_ns : UINT64_MAX);
}

void noteSlowClock(const Recording& recording, Summary& summary) {
  const uint32_t cost_ns = clockCostNs(recording);
  if (!summary.has_probe_costs || cost_ns <= rt::kDearClockNs) return;
  summary.notes.push_back(absl::StrFormat(
      "The clock was slow (%d ns a reading), so fewer calls were clocked, and more of the times "
      "are estimates. Counts are not affected.",
      cost_ns));
}

void noteSamples(Summary& summary) {
  if (summary.has_probe_costs && summary.tick_ns == 0) {
    summary.notes.emplace_back(
        "There were no samples, since the kernel's tick could not be seen. So the time of short "
        "calls was not measured: it is estimated from the first few of them, and a long call among "
        "them is missed. Counts are not affected.");
    return;
  }
  const double share = fraction(summary.sampled_ns, summary.wall_ns);
  if (share < 0.01 || summary.samples >= kEnoughSamples) return;
  summary.notes.push_back(absl::StrFormat(
      "Too few samples (%d) to time short calls well: their %.0f%% of the time is divided by rough "
      "estimates. Profile a longer run, or more runs. Counts are not affected.",
      summary.samples, 100 * share));
}

// Waiting in a profiled function's own code needs explaining, since that code makes no system call.
// It means that the kernel took the thread off the CPU.
void noteInterruptions(const Profile& profile, Summary& summary) {
  uint64_t waiting_ns = 0;
  for (const Function& function : profile.functions) {
    if (function.kind == Function::Kind::kProfiled) addTo(waiting_ns, function.self.waitingNs());
  }
  const double share = fraction(waiting_ns, summary.wall_ns);
  if (share < kNotableInterruptions) return;
  summary.notes.push_back(absl::StrFormat(
      "%.0f%% of the time was spent off the CPU in the program's own code, as happens on a busy "
      "machine or when pages are read from disk. The function that waited may not be the cause. "
      "--sort=cpu leaves waiting out.",
      100 * share));
}

void noteFunctions(const Profile& profile, Summary& summary) {
  uint64_t unfinished = 0;
  uint64_t inexact = 0;
  uint64_t skipped = 0;
  for (const Function& function : profile.functions) {
    unfinished += function.unfinishedPaths() > 0 ? 1 : 0;
    const bool exact = std::ranges::all_of(function.variants, [](const Variant& variant) {
      return variant.counts.certainty == Certainty::kExact;
    });
    inexact += function.unfinishedPaths() > 0 && !exact ? 1 : 0;
    skipped += function.skipped.empty() ? 0 : 1;
    if (function.kind != Function::Kind::kPlaceholder) continue;
    summary.notes.push_back(absl::StrFormat(
        "The call tree reached its size limit. %.1f%% of the time is under %s, where callers "
        "are missing, so their totals are too low. Self times and counts are not affected. "
        "A greater PATHPROF_TREE_KB raises the limit.",
        100 * fraction(function.total.wall_ns, summary.wall_ns), function.symbol));
  }
  if (unfinished > 0) {
    summary.notes.push_back(absl::StrFormat(
        "%s in %s began and never ended (exit, longjmp, an exception, or still running). %s",
        counted(summary.unfinished_paths, "path"), counted(unfinished, "function"),
        inexact == 0 ? "Each is counted up to the call where it stopped."
                     : absl::StrCat("In ", counted(inexact, "function"),
                                    " some block and edge counts are not exact, and are marked. "
                                    "Call counts are not affected.")));
  }
  if (skipped > 0) {
    summary.notes.push_back(absl::StrCat("Not instrumented: ", counted(skipped, "function"),
                                         ". pathprof-show --flat says which, and why."));
  }
}

void noteUnits(const Profile& profile, Summary& summary) {
  uint64_t without_lines = 0;
  uint64_t without_timers = 0;
  for (const Unit& unit : profile.units) {
    if (unit.functions.empty()) continue;
    without_lines += unit.description->has_lines() ? 0 : 1;
    without_timers += unitHasTimers(*unit.description) ? 0 : 1;
  }
  if (without_lines > 0) {
    summary.notes.push_back(absl::StrCat(
        "No source lines in ", without_lines, " of ", counted(profile.units.size(), "unit"),
        ". To get them, compile with -g, or with -Rpass=pathprof, which adds no debug sections."));
  }
  if (without_timers > 0 && summary.has_times) {
    summary.notes.push_back(absl::StrCat(
        "No timers in ", without_timers, " of ", counted(profile.units.size(), "unit"),
        ". Their functions are timed like a library's: only where a unit with timers calls them."));
  }
}

}  // namespace

uint32_t clockCostNs(const Recording& recording) {
  uint32_t cost = 0;
  for (const RunSummary& build : recording.builds) cost = std::max(cost, build.clock_cost_ns);
  return cost;
}

Summary summarize(const Profile& profile, const ProfileOptions& options, uint64_t probes_ns) {
  Summary summary;
  describeRuns(*profile.recording, summary);
  describeCode(profile, summary);
  describeTimes(profile, summary);
  describeProbes(*profile.recording, options, probes_ns, summary);
  noteSamples(summary);
  noteSlowClock(*profile.recording, summary);
  noteInterruptions(profile, summary);
  noteFunctions(profile, summary);
  noteUnits(profile, summary);
  if (options.keep_thread && summary.has_graphs) {
    summary.notes.emplace_back(
        "Times and calls are of the chosen threads. Path, edge and line counts are of all "
        "threads.");
  }
  return summary;
}

}  // namespace pathprof
