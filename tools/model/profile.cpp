// Builds the Profile from a Recording, step by step.
#include "tools/model/profile.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "tools/base/text.h"
#include "tools/model/function_index.h"
#include "tools/model/libraries.h"
#include "tools/model/names.h"
#include "tools/model/overhead.h"
#include "tools/model/summary.h"
#include "tools/model/tally.h"
#include "tools/model/thread_tree.h"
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

void addThreads(Profile& profile, FunctionIndex& index) {
  std::vector<const RecordedThread*> recorded;
  recorded.reserve(profile.recording->threads.size());
  for (const RecordedThread& thread : profile.recording->threads) recorded.push_back(&thread);
  std::vector<ContextTimes> times = timeContexts(profile, index, recorded);
  CallsFromSites calls_from_sites;
  for (uint32_t i = 0; i < recorded.size(); ++i) {
    ThreadProfile& thread = profile.threads.emplace_back();
    thread.name = toUtf8(recorded[i]->name);
    thread.tid = recorded[i]->tid;
    thread.count = recorded[i]->threads;
    thread.main = recorded[i]->main;
    thread.cpu_ns = recorded[i]->cpu_ns;
    if (recorded[i]->contexts.empty()) continue;
    describeProbes(*profile.recording, *recorded[i], thread);
    addTree(profile, *recorded[i], std::move(times[i]), thread, calls_from_sites);
  }
  if (!profile.raw_times) separateOverhead(profile.threads, index);
  std::ranges::sort(profile.threads, std::greater(), [](const ThreadProfile& thread) {
    return std::pair(thread.main, thread.cpu_ns);
  });

  for (const auto& [id, calls] : calls_from_sites) {
    Function& function = profile.functions[id];
    if (function.kind == Function::Kind::kLibrary) function.calls = {0, calls.certainty};
    function.calls += calls;
  }
}

// They are named as the contexts of a thread would be.
void addStacks(Profile& profile, FunctionIndex& index) {
  if (profile.recording->frames.empty()) return;
  RecordedThread frames;
  frames.contexts = profile.recording->frames;
  std::vector<ContextTimes> times = timeContexts(profile, index, {{&frames}});
  ThreadProfile named;
  CallsFromSites none;
  profile.stack_of_frame = addTree(profile, frames, std::move(times[0]), named, none);
  profile.stacks = std::move(named.tree);
}

void countFramedCalls(Profile& profile) {
  for (Function& function : profile.functions) function.all_calls = function.calls;
  for (const Node& node : profile.tree.nodes) {
    if (node.function == kNone) continue;
    addTo(profile.functions[node.function].framed_calls,
          excess(node.calls.value, node.resumptions));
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

Count Variant::entered() const {
  if (!counts.errors) return {entries};
  return {entries, Certainty::kEstimate, counts.ofBlock(0).error};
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

Time ThreadProfile::total() const {
  return tree.empty() ? Time{cpu_ns, cpu_ns} : tree.nodes[0].total;
}

const FunctionFigures& Profile::measured(FunctionId id) const {
  const bool was_joined = before_joining && id < before_joining->functions.size();
  return was_joined ? before_joining->functions[id] : functions[id];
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
  profile.raw_times = options.raw_times;
  FunctionIndex index(profile);
  addCounts(profile);
  addThreads(profile, index);
  addStacks(profile, index);
  profile.tree = mergeThreads(profile.threads);
  countFramedCalls(profile);
  nameLibraries(profile);
  sumFunctionTimes(profile);
  profile.summary = summarize(profile);
  return profile;
}

}  // namespace pathprof
