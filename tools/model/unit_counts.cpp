// No one counter holds a function's calls (Function in proto/module.proto). Those that were timed
// are in the call trees, and others are in the unit's counters. This file adds them up, and then
// solves the function's graph with the number of times that it was entered.
//
// Paths that were cut short are then added. Where that leaves a block's count open, the trees may
// still have a call from its line, so it ran. A block that is known to have run never has the count
// 0.
#include "tools/model/unit_counts.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "tools/model/cut_paths.h"
#include "tools/model/estimates.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

using proto::Slot;

// What the call trees saw of one unit.
struct SeenInTrees {
  std::vector<uint64_t> entries;  // By function.
  std::vector<uint64_t> preinlined_entries;
  absl::flat_hash_set<uint32_t> sites;  // The locations of calls that were made.
};

std::vector<SeenInTrees> gatherFromTrees(const Recording& recording) {
  std::vector<SeenInTrees> all(recording.modules.size());
  for (size_t i = 0; i < all.size(); ++i) {
    all[i].entries.resize(recording.modules[i].description->functions_size());
    all[i].preinlined_entries = all[i].entries;
  }
  const auto slot_of = [&](const RecordedContext& frame, uint32_t slot) -> const Slot& {
    return recording.modules[frame.module].description->bodies(frame.body).slots(slot);
  };
  for (const RecordedThread& thread : recording.threads) {
    for (const RecordedContext& context : thread.contexts) {
      const RecordedContext& parent = thread.contexts[context.parent];
      if (context.calls == 0) continue;
      if (context.site != 0 && parent.kind == proto::Context::FRAME) {
        all[parent.module].sites.insert(slot_of(parent, context.site).location());
      }
      if (context.kind != proto::Context::FRAME) continue;
      SeenInTrees& seen = all[context.module];
      const Slot& slot = slot_of(context, context.slot);
      if (context.slot != 0) seen.sites.insert(slot.location());
      if (slot.kind() != Slot::OWN && slot.kind() != Slot::INLINED) continue;
      if (slot.tally() == Slot::ENTRY) addTo(seen.entries[slot.function()], context.calls);
      if (slot.tally() == Slot::PREINLINED_ENTRY) {
        addTo(seen.preinlined_entries[slot.function()], context.calls);
      }
    }
  }
  return all;
}

std::vector<PathCount> countsByKey(const RecordedModule& module, uint32_t table) {
  std::vector<PathCount> entries;
  for (const KeyedCount& entry :
       std::ranges::equal_range(module.keyed, table, {}, &KeyedCount::table)) {
    entries.push_back({entry.key, entry.count});
  }
  return entries;
}

std::vector<PathCount> keyedPaths(const RecordedModule& module, const proto::Graph& graph) {
  if (!graph.has_table() || graph.paths() == 0) return {};
  std::vector<PathCount> paths = countsByKey(module, graph.table());
  for (PathCount& path : paths) --path.number;
  return paths;
}

CopyCounts countCopy(const RecordedModule& module, const SeenInTrees& seen, uint32_t index) {
  const proto::Function& function = module.description->functions(index);
  const bool counted = function.entries() == proto::Function::ENTRIES_COUNTED;
  CopyCounts copy;
  copy.entries = seen.entries[index];
  if (counted) addTo(copy.entries, module.counters[function.calls_counter()]);
  if (function.has_graph()) {
    const proto::Graph& graph = function.graph();
    copy.graph = solveGraph(graph, module.counters, keyedPaths(module, graph), copy.entries);
    if (graph.has_trips_table()) copy.graph.trips = countsByKey(module, graph.trips_table());
    if (graph.has_pairs_table()) copy.graph.pairs = countsByKey(module, graph.pairs_table());
    if (!counted) copy.entries = copy.graph.blocks[0];
    if (copy.graph.blocks[0] > copy.entries) copy.graph.certainty = Certainty::kApproximate;
  }
  if (function.entries() != proto::Function::ENTRIES_UNKNOWN) {
    copy.calls = {saturatingAdd(copy.entries, seen.preinlined_entries[index]),
                  function.partial() ? Certainty::kLowerBound : Certainty::kExact};
    addTo(copy.calls.value, module.counters[function.calls_counter() + 1]);
  }
  return copy;
}

// Whether some process can have ended while its thread was between two calls.
bool wasInterrupted(const Recording& recording) {
  const auto interrupts = [](const EndingCount& ending) {
    return (ending.kind == proto::Ending::SIGNAL && ending.code != SIGABRT) ||
           ending.kind == proto::Ending::RUNNING || ending.kind == proto::Ending::KILLED;
  };
  return std::ranges::any_of(recording.builds, [&](const RunSummary& build) {
    return std::ranges::any_of(build.endings, interrupts);
  });
}

// The runtime's tables hold this many keys for each thread. Any more are lost, and the paths that
// they stood for look unfinished.
bool mayHaveLostKeys(const Recording& recording) {
  constexpr size_t kMostKeys = size_t{1} << 20;
  size_t keys = 0;
  for (const RecordedModule& module : recording.modules) keys += module.keyed.size();
  return keys >= kMostKeys;
}

class CutCounter {
 public:
  explicit CutCounter(const Recording& recording)
      : recording_(recording),
        slots_(recording),
        interrupted_(wasInterrupted(recording)),
        lost_keys_(mayHaveLostKeys(recording)) {
    for (const RecordedThread& thread : recording.threads) {
      if (!thread.main) addTo(other_threads_, thread.threads);
    }
  }

  void addCutPaths(uint32_t module, std::vector<CopyCounts>& copies) const {
    const RecordedModule& recorded = recording_.modules[module];
    const std::vector<std::vector<CallMade>> made = callsMade(recording_, module, slots_, copies);
    for (size_t i = 0; i < copies.size(); ++i) {
      const proto::Graph& graph = recorded.description->functions(i).graph();
      if (lost_keys_ && (graph.has_table() || graph.has_calls_table())) continue;
      // Other threads can be anywhere at exit. In a loop without calls, nothing else would show it.
      const bool may_be_running = copies[i].graph.unfinished <= other_threads_ &&
                                  recorded.description->optimization() != "O0" &&
                                  other_threads_ > 0;
      countCutPaths(graph,
                    {recorded.counters, copies[i].entries, made[i], interrupted_ || may_be_running},
                    copies[i].graph);
    }
  }

 private:
  const Recording& recording_;
  const SlotCalls slots_;
  const bool interrupted_;
  const bool lost_keys_;
  uint64_t other_threads_ = 0;
};

// A place in a function's code: the position in the function, then in what was inlined there,
// and so on. Graphs and call sites are described at different stages of inlining, so their
// locations have different ids and only places can be compared.
using Place = std::vector<std::array<uint32_t, 3>>;  // File, line and column.

Place withoutLastColumn(Place place) {
  place.back()[2] = 0;
  return place;
}

// Calls `visit` with each function on the location's chain of inlining and its place there,
// innermost function first.
template <typename Visit>
void forEachPlace(const proto::Description& description, uint32_t location, Visit visit) {
  for (Place place; location != 0;) {
    const proto::Location& at = description.locations(location - 1);
    place.insert(place.begin(), {at.file(), at.line(), at.column()});
    visit(at, place);
    location = at.inlined_at();
  }
}

// The blocks that are the only ones to have code at one of `sites`, or on its line.
std::vector<uint32_t> blocksAt(const proto::Description& description, const proto::Graph& graph,
                               const std::vector<Place>& sites) {
  absl::flat_hash_map<Place, uint32_t> sole_block;
  for (int block = 0; block < graph.blocks_size(); ++block) {
    for (const uint32_t location : graph.blocks(block).locations()) {
      forEachPlace(description, location, [&](const proto::Location& at, const Place& place) {
        if (at.inlined_at() != 0) return;
        for (const Place& key : {place, withoutLastColumn(place)}) {
          uint32_t& found = sole_block.try_emplace(key, block).first->second;
          if (std::cmp_not_equal(found, block)) found = kNone;
        }
      });
    }
  }
  std::vector<uint32_t> blocks;
  for (Place site : sites) {
    for (; !site.empty(); site.pop_back()) {
      auto found = sole_block.find(site);
      if (found == sole_block.end()) found = sole_block.find(withoutLastColumn(site));
      if (found != sole_block.end() && found->second != kNone) blocks.push_back(found->second);
    }
  }
  return blocks;
}

void markSeenSites(const proto::Description& description, const SeenInTrees& seen,
                   std::vector<CopyCounts>& copies) {
  // A site in a pre-inlined copy says nothing about the function's own graph.
  const auto needs_marks = [&](uint32_t index) {
    const CopyCounts& copy = copies[index];
    return copy.graph.certainty != Certainty::kExact && copy.calls.exact() &&
           copy.calls.value == copy.entries;
  };
  absl::flat_hash_map<uint32_t, std::vector<Place>> sites_by_function;
  for (const uint32_t site : seen.sites) {
    forEachPlace(description, site, [&](const proto::Location& at, const Place& place) {
      if (needs_marks(at.function())) sites_by_function[at.function()].push_back(place);
    });
  }
  for (const auto& [index, sites] : sites_by_function) {
    const proto::Graph& graph = description.functions(index).graph();
    markAsRun(graph, blocksAt(description, graph, sites), copies[index].graph);
  }
}

}  // namespace

std::vector<std::vector<CopyCounts>> countUnits(const Recording& recording) {
  const std::vector<SeenInTrees> seen = gatherFromTrees(recording);
  const CutCounter cuts(recording);
  const Sampling sampling = samplingOf(recording);
  std::vector<std::vector<CopyCounts>> units(recording.modules.size());
  for (size_t i = 0; i < units.size(); ++i) {
    const RecordedModule& module = recording.modules[i];
    if (module.description->has_estimates()) {
      units[i] = estimateUnit(module, sampling);
      continue;
    }
    units[i].reserve(module.description->functions_size());
    for (int index = 0; index < module.description->functions_size(); ++index) {
      units[i].push_back(countCopy(module, seen[i], index));
    }
    cuts.addCutPaths(i, units[i]);
    markSeenSites(*module.description, seen[i], units[i]);
  }
  return units;
}

}  // namespace pathprof
