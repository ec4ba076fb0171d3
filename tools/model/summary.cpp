#include "tools/model/summary.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/base/text.h"
#include "tools/format/ending.h"
#include "tools/model/notes.h"
#include "tools/model/overhead.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

constexpr size_t kMostListed = 8;
constexpr double kUnclockedCallNs = 2;
constexpr double kIncrementNs = 0.3;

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
  }
  summary.tick_ns = tickNs(recording);
}

std::vector<std::string> compilersOf(const Profile& profile) {
  std::map<std::string, uint64_t> units;
  for (const Unit& unit : profile.units) {
    const proto::Description& described = *unit.description;
    if (described.llvm_version().empty()) continue;
    ++units[toUtf8(
        absl::StrCat("clang ", described.llvm_version(), " -", described.optimization()))];
  }
  std::vector<std::pair<std::string, uint64_t>> ranked(units.begin(), units.end());
  std::ranges::sort(ranked, {},
                    [](const auto& each) { return std::pair(~each.second, each.first); });
  std::vector<std::string> compilers;
  for (const auto& [name, count] : ranked) {
    addDistinct(compilers,
                ranked.size() == 1 ? name : absl::StrCat(name, " (", counted(count, "unit"), ")"));
  }
  return compilers;
}

// Counts that are lower bounds are taken as they are. Where threads or stacks were chosen, calls
// come from the frames, and those of mode LIGHT have none.
Count callsOfAll(const Profile& profile, const Summary& summary) {
  if (summary.has_estimates && profile.is_partial) return kUnknownCount;
  Count calls{0, summary.has_estimates ? Certainty::kEstimate : Certainty::kExact};
  std::vector<CountError> by_unit(profile.units.size());
  for (const Function& function : profile.functions) {
    if (function.kind != Function::Kind::kProfiled) continue;
    addTo(calls.value, function.calls.value);
    by_unit[function.unit] += function.calls.error;
  }
  for (const CountError& error : by_unit) calls.error.addIndependent(error);
  return calls;
}

void describeCode(const Profile& profile, Summary& summary) {
  for (const Unit& unit : profile.units) {
    addDistinct(summary.modes,
                absl::AsciiStrToLower(proto::Description::Mode_Name(unit.description->mode())));
    summary.has_lines |= unit.description->has_lines();
    summary.has_estimates |= unit.description->has_estimates();
  }
  summary.is_all_light = summary.has_estimates && summary.modes.size() == 1;
  summary.calls = callsOfAll(profile, summary);
  std::ranges::sort(summary.modes);
  summary.compilers = compilersOf(profile);
  for (const Function& function : profile.functions) {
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
void describeOverhead(const Profile& profile, Summary& summary) {
  double overhead_ns = 0;
  for (const ThreadProfile& thread : profile.threads) {
    addTo(summary.samples, thread.samples);
    summary.has_probe_costs |= thread.has_probe_costs;
    overhead_ns += thread.flat_overhead_ns;
  }
  if (summary.is_all_light) return;
  if (summary.has_probe_costs) {
    summary.corrected = !profile.raw_times;
    summary.overhead_ns =
        profile.raw_times ? overheadLeftIn(profile.threads) : overheadTakenOut(profile.threads);
    return;
  }
  // The counters do not say which thread or stack added to them.
  if (!profile.is_partial) {
    for (const RecordedModule& module : profile.recording->modules) {
      if (module.description->has_estimates()) continue;
      overhead_ns += kIncrementNs * incrementsIn(module);
      for (const KeyedCount& entry : module.keyed) overhead_ns += kIncrementNs * entry.count;
    }
  }
  summary.overhead_ns = wholeNumber(overhead_ns, summary.cpu_ns > 0 ? summary.cpu_ns : UINT64_MAX);
}

}  // namespace

uint32_t clockCostNs(const Recording& recording) {
  uint32_t cost = 0;
  for (const RunSummary& build : recording.builds) cost = std::max(cost, build.clock_cost_ns);
  return cost;
}

uint64_t tickNs(const Recording& recording) {
  uint64_t tick_ns = 0;
  for (const RunSummary& build : recording.builds) tick_ns = std::max(tick_ns, build.tick_ns);
  return tick_ns;
}

void describeProbes(const Recording& recording, const RecordedThread& recorded,
                    ThreadProfile& thread) {
  const double clocked_call_ns = 2.0 * clockCostNs(recording);
  thread.samples = samplesIn(recorded);
  thread.has_probe_costs = !recorded.isOfFirstFormat();
  for (const RecordedContext& context : recorded.contexts) {
    thread.flat_overhead_ns += clocked_call_ns * context.clocked_calls +
                               kUnclockedCallNs * excess(context.calls, context.clocked_calls);
  }
}

Summary summarize(const Profile& profile) {
  Summary summary;
  describeRuns(*profile.recording, summary);
  describeCode(profile, summary);
  describeTimes(profile, summary);
  describeOverhead(profile, summary);
  summary.notes = notesOn(profile, summary);
  if (profile.span) {
    summary.elapsed_ns = profile.span->elapsed_ns;
    summary.notes.insert(summary.notes.begin(), profile.span->notes.begin(),
                         profile.span->notes.end());
  }
  return summary;
}

}  // namespace pathprof
