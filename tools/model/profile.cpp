// Builds the Profile from a Recording, step by step.
#include "tools/model/profile.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "tools/base/text.h"
#include "tools/model/function_index.h"
#include "tools/model/names.h"
#include "tools/model/overhead.h"
#include "tools/model/summary.h"
#include "tools/model/thread_tree.h"
#include "tools/model/tree_builder.h"
#include "tools/model/unit_counts.h"
#include "tools/model/variants.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

void addCounts(Profile& profile) {
  std::vector<std::vector<CopyCounts>> counts = countUnits(*profile.recording);
  std::vector<bool> seen(profile.functions.size());
  for (uint32_t unit = 0; unit < counts.size(); ++unit) {
    for (uint32_t index = 0; index < counts[unit].size(); ++index) {
      CopyCounts& copy = counts[unit][index];
      const FunctionId id = profile.units[unit].functions[index];
      Function& function = profile.functions[id];
      if (!seen[id]) function.calls.certainty = copy.calls.certainty;
      seen[id] = true;
      function.calls += copy.calls;
      if (copy.graph.blocks.empty()) continue;
      Variant& variant = function.variants.emplace_back();
      variant = {unit, index, 1, copy.entries, 0, std::move(copy.graph)};
      variant.possible_paths = profile.graph(variant).paths();
    }
  }
  for (Function& function : profile.functions) mergeVariants(profile, function);
}

void addThreads(Profile& profile, FunctionIndex& index, const ProfileOptions& options) {
  std::vector<const RecordedThread*> kept;
  for (const RecordedThread& thread : profile.recording->threads) {
    if (!options.keep_thread || options.keep_thread(toUtf8(thread.name), thread.tid)) {
      kept.push_back(&thread);
    }
  }
  std::vector<ContextTimes> times = timeContexts(profile, index, kept);
  CallsFromSites calls_from_sites;
  for (size_t i = 0; i < kept.size(); ++i) {
    const RecordedThread& recorded = *kept[i];
    ThreadProfile thread{toUtf8(recorded.name),
                         recorded.tid,
                         recorded.threads,
                         recorded.main,
                         0,
                         recorded.cpu_ns,
                         {}};
    if (!recorded.contexts.empty()) {
      thread.tree = threadTree(profile, index, recorded, std::move(times[i]), calls_from_sites);
      thread.wall_ns = thread.tree.nodes[0].total.wall_ns;
    }
    profile.threads.push_back(std::move(thread));
  }
  if (!options.raw_times) separateOverhead(profile.threads, index);
  std::ranges::sort(profile.threads, std::greater(), [](const ThreadProfile& thread) {
    return std::pair(thread.main, thread.cpu_ns);
  });

  for (const auto& [id, calls] : calls_from_sites) {
    Function& function = profile.functions[id];
    if (function.kind == Function::Kind::kLibrary) function.calls = {};
    function.calls += {calls};
  }
}

uint64_t sumOverheadNodes(const std::vector<ThreadProfile>& threads) {
  uint64_t ns = 0;
  for (const ThreadProfile& thread : threads) {
    for (const Node& node : thread.tree.nodes) {
      if (node.kind == FrameKind::kOverhead) addTo(ns, node.self.wall_ns);
    }
  }
  return ns;
}

// What the correction would take out. It works on copies, so the profile gains no [pathprof].
uint64_t overheadLeftIn(std::vector<ThreadProfile> threads) {
  Profile scratch;
  scratch.recording = std::make_shared<const Recording>();
  FunctionIndex index(scratch);
  separateOverhead(threads, index);
  return sumOverheadNodes(threads);
}

void mergeThreads(Profile& profile) {
  TreeBuilder builder;
  bool timed = false;
  for (const ThreadProfile& thread : profile.threads) {
    builder.addTree(thread.tree, /*keep_sites=*/true);
    timed |= !thread.tree.empty();
  }
  if (timed) profile.tree = std::move(builder).finish();
}

// The counters are summed over all threads, so they cannot give the calls of only the chosen
// threads. Those are taken from the threads' trees.
void takeCallsFromTree(Profile& profile, const FunctionIndex& index) {
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    Count& calls = profile.functions[id].calls;
    calls.value = 0;
    if (index.countedWithoutTimers(id)) calls.certainty = Certainty::kLowerBound;
  }
  for (const Node& node : profile.tree.nodes) {
    if (node.function == kNone) continue;
    addTo(profile.functions[node.function].calls.value, excess(node.calls.value, node.resumptions));
  }
}

void addTimes(Profile& profile, const FunctionIndex& index) {
  forEachFrame(profile.tree, [&](const Node& node, bool outermost) {
    Function& function = profile.functions[node.function];
    function.timed |= node.kind != FrameKind::kSmallInlined;
    function.recursive |= node.recursive || !outermost;
    function.self += node.self;
    if (outermost) function.total += node.total;
    addTo(function.resumptions, node.resumptions);
    addTo(function.clocked_calls, node.clocked_calls);
    function.longest += node.longest;
    if (node.kind != FrameKind::kOverhead) return;
    addTo(profile.functions[profile.tree.nodes[node.parent].function].overhead_ns,
          node.self.wall_ns);
  });
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    Function& function = profile.functions[id];
    function.timed |= index.hasTimers(id) && function.calls.exact() && function.calls.value == 0;
  }
}

}  // namespace

SourceLine Unit::line(uint32_t location) const {
  if (location == 0) return {};
  const proto::Location& at = description->locations(location - 1);
  return at.line() == 0 ? SourceLine() : SourceLine{files[at.file()], at.line()};
}

bool Variant::ran() const {
  return std::ranges::any_of(counts.blocks, [](uint64_t count) { return count > 0; });
}

std::string Function::name() const { return demangle(symbol); }

bool Function::ran() const {
  return calls.value > 0 || total.wall_ns > 0 || std::ranges::any_of(variants, &Variant::ran);
}

bool Function::isCompilerMade() const { return artificial || isForwarder(symbol); }

uint64_t Function::unfinishedPaths() const {
  uint64_t sum = 0;
  for (const Variant& variant : variants) addTo(sum, variant.counts.unfinished);
  return sum;
}

std::string Profile::name(FunctionId function) const {
  return function == kNone ? "[outside profiled code]" : functions[function].name();
}

const proto::Graph& Profile::graph(const Variant& variant) const {
  return units[variant.unit].description->functions(variant.index).graph();
}

Profile buildProfile(Recording recording, const ProfileOptions& options) {
  Profile profile;
  profile.recording = std::make_shared<const Recording>(std::move(recording));
  FunctionIndex index(profile);
  addCounts(profile);
  addThreads(profile, index, options);
  mergeThreads(profile);
  if (options.keep_thread) takeCallsFromTree(profile, index);
  addTimes(profile, index);
  const uint64_t probes_ns =
      options.raw_times ? overheadLeftIn(profile.threads) : sumOverheadNodes(profile.threads);
  profile.summary = summarize(profile, options, probes_ns);
  return profile;
}

}  // namespace pathprof
