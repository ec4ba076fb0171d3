#include "tools/model/estimates.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>

#include "tools/sum/recording.h"

namespace pathprof {
namespace {

// With no burst at all, any number of events can have gone by.
constexpr double kWeightOfNoBurst = 0x1p64;

constexpr double kLeastExactSum = 1024;  // See Estimates.

double varianceOf(uint64_t low, uint64_t high) { return low + 0x1p32 * high; }

float deviationOf(uint64_t count, double variance) {
  const double one_burst = fraction(variance, count);
  const double deviation = std::hypot(std::sqrt(variance), one_burst) + one_burst;
  return static_cast<float>(std::min(deviation, 0x1p64));
}

double varianceOfCounter(const RecordedModule& module, uint64_t counter) {
  const uint64_t counters = module.description->estimates().counters();
  if (counter >= counters) return 0;
  return varianceOf(module.counters[counters + counter], module.counters[2 * counters + counter]);
}

Count estimateOfCounter(const RecordedModule& module, uint64_t counter, float unseen) {
  const uint64_t count = module.counters[counter];
  return {count,
          Certainty::kEstimate,
          {deviationOf(count, varianceOfCounter(module, counter)), unseen}};
}

float deviationOfKey(const RecordedModule& module, const KeyedCount& entry) {
  const auto place = [](const KeyedCount& each) { return std::pair(each.table, each.key); };
  const auto part = [&](uint32_t which) -> uint64_t {
    const std::pair wanted(entry.table + which * module.description->estimates().tables(),
                           entry.key);
    const auto found = std::ranges::lower_bound(module.keyed, wanted, {}, place);
    return found != module.keyed.end() && place(*found) == wanted ? found->count : 0;
  };
  return deviationOf(entry.count, varianceOf(part(1), part(2)));
}

std::vector<PathCount> pathsSeen(const RecordedModule& module, const proto::Graph& graph) {
  std::vector<PathCount> paths;
  if (graph.paths() == 0) return paths;
  for (uint64_t number = 0; number < graph.array_paths(); ++number) {
    const Count count = estimateOfCounter(module, graph.array_counter() + number, 0);
    if (count.value > 0) paths.push_back({number, count.value, 0, count.error});
  }
  if (!graph.has_table()) return paths;
  for (const KeyedCount& entry :
       std::ranges::equal_range(module.keyed, graph.table(), {}, &KeyedCount::table)) {
    paths.push_back({entry.key - 1, entry.count, 0, {deviationOfKey(module, entry)}});
  }
  return paths;
}

// A function that is inlined anywhere may be in a loop there.
struct Inlining {
  bool early = false;  // Its blocks are part of its callers' graphs.
  bool late = false;   // Its own graph is counted in its callers' bursts.
};

std::vector<Inlining> findInlining(const proto::Description& description) {
  std::vector<Inlining> all(description.functions_size());
  for (const proto::Location& at : description.locations()) {
    all[at.function()].early |= at.inlined_at() != 0;
  }
  for (const proto::Body& body : description.bodies()) {
    for (const proto::Slot& slot : body.slots()) {
      if (slot.kind() != proto::Slot::OWN && slot.kind() != proto::Slot::INLINED) continue;
      all[slot.function()].late |= slot.kind() == proto::Slot::INLINED;
      for (const uint32_t guest : slot.guests()) all[guest].late = true;
    }
  }
  return all;
}

// The blocks that both follow and lead to a start other than the entry. Every loop's do.
std::vector<bool> findRepeatedBlocks(const proto::Graph& graph) {
  const int size = graph.blocks_size();
  std::vector<std::vector<uint32_t>> onward(size), back(size);
  std::vector<uint32_t> heads;
  for (int i = 0; i < size; ++i) {
    if (i > 0 && graph.blocks(i).has_start()) heads.push_back(i);
    for (const proto::Edge& edge : graph.blocks(i).edges()) {
      onward[i].push_back(edge.to());
      back[edge.to()].push_back(i);
    }
  }
  const auto reach = [&](const std::vector<std::vector<uint32_t>>& next) {
    std::vector<bool> reached(size);
    for (std::vector<uint32_t> pending = heads; !pending.empty();) {
      const uint32_t block = pending.back();
      pending.pop_back();
      if (!reached[block]) pending.insert(pending.end(), next[block].begin(), next[block].end());
      reached[block] = true;
    }
    return reached;
  };
  std::vector<bool> repeated = reach(onward);
  const std::vector<bool> leads_to_head = reach(back);
  for (int i = 0; i < size; ++i) repeated[i] = repeated[i] && leads_to_head[i];
  return repeated;
}

struct UnseenBurst {
  float outside_loops = 0;
  float in_loops = 0;
};

// About how many bursts a count rests on. What was counted at a weight of 1 would make them seem
// more.
double sightingsOf(uint64_t count, CountError error, const Sampling& sampling) {
  return std::min(std::pow(fraction(count, error.deviation), 2), count / sampling.weight);
}

double sightingsOf(const RecordedModule& module, const proto::Function& function,
                   const std::vector<PathCount>& paths, const Sampling& sampling) {
  double most = 0;
  for (const PathCount& path : paths) {
    most = std::max(most, sightingsOf(path.count, path.error, sampling));
  }
  if (function.entries() == proto::Function::ENTRIES_UNKNOWN) return most;
  for (const uint64_t which : {0, 1}) {
    const Count calls = estimateOfCounter(module, function.calls_counter() + which, 0);
    most = std::max(most, sightingsOf(calls.value, calls.error, sampling));
  }
  return most;
}

// By block: how many of `paths` entered the function there, or came to that loop from elsewhere.
std::vector<uint64_t> arrivalsOf(const proto::Graph& graph, std::span<const PathCount> paths) {
  std::vector<uint64_t> arrivals(graph.blocks_size());
  const PathDecoder decoder(graph);
  std::vector<PathStep> steps;
  for (const PathCount& path : paths) {
    decoder.decode(path.number, steps);
    const uint32_t start = steps.front().block;
    if (start == 0) addTo(arrivals[0], path.count);
    const auto [last, edge] = steps.back();
    const uint32_t next = edge != kNone ? graph.blocks(last).edges(edge).to() : start;
    if (next != start) addTo(arrivals[next], path.count);
  }
  return arrivals;
}

// A burst takes whole runs of a loop that adds its sum at once, so one more could add much more.
void allowForWholeRuns(const proto::Description& description, const proto::Graph& graph,
                       Inlining inlining, const Sampling& sampling, std::span<PathCount> paths) {
  const auto is_summed = [&](const PathCount& path) {
    return path.number < graph.array_paths() &&
           std::ranges::binary_search(description.bulk_counters(),
                                      graph.array_counter() + path.number);
  };
  if (std::ranges::none_of(paths, is_summed)) return;
  const std::vector<uint64_t> arrivals = arrivalsOf(graph, paths);
  const PathDecoder decoder(graph);
  std::vector<PathStep> steps;
  for (PathCount& path : paths) {
    if (!is_summed(path)) continue;
    decoder.decode(path.number, steps);
    const double run = fraction(path.count, arrivals[steps.front().block]);
    if (run >= kLeastExactSum) continue;
    double burst = run * description.estimates().trips();
    if (!inlining.late && arrivals[0] > 0)
      burst = std::min(burst, fraction(path.count, arrivals[0]));
    const double sightings = fraction(path.count, sampling.weight * burst);
    path.error.unseen = static_cast<float>(sampling.doubt() * burst / std::sqrt(1 + sightings));
  }
}

// The paths need not join up.
GraphCounts estimateGraph(const proto::Graph& graph, std::vector<PathCount> paths,
                          UnseenBurst unseen) {
  GraphCounts::Errors errors;
  std::vector<uint32_t> first_edge;
  const std::vector<bool> repeated = findRepeatedBlocks(graph);
  for (int i = 0; i < graph.blocks_size(); ++i) {
    errors.blocks.push_back({0, repeated[i] ? unseen.in_loops : unseen.outside_loops});
    first_edge.push_back(errors.edges.size());
    for (const proto::Edge& edge : graph.blocks(i).edges()) {
      const bool is_repeated = repeated[i] && repeated[edge.to()];
      errors.edges.push_back({0, is_repeated ? unseen.in_loops : unseen.outside_loops});
    }
  }
  GraphCounts counts;
  counts.certainty = Certainty::kEstimate;
  counts.blocks.resize(errors.blocks.size());
  counts.edges.resize(errors.edges.size());
  counts.paths = std::move(paths);
  rankPaths(counts.paths);
  const PathDecoder decoder(graph);
  std::vector<PathStep> steps;
  for (PathCount& path : counts.paths) {
    decoder.decode(path.number, steps);
    for (const auto [block, edge] : steps) {
      path.instructions += instructionsIn(graph.blocks(block));
      addTo(counts.blocks[block], path.count);
      errors.blocks[block] += path.error;
      if (edge == kNone) continue;
      addTo(counts.edges[first_edge[block] + edge], path.count);
      errors.edges[first_edge[block] + edge] += path.error;
    }
  }
  counts.errors = std::move(errors);
  allowForUnseenPaths(graph, counts);
  return counts;
}

}  // namespace

Sampling samplingOf(const Recording& recording) {
  Sampling sampling;
  double variance = 0;
  for (const RecordedModule& module : recording.modules) {
    if (!module.description->has_estimates()) continue;
    const uint32_t counter = module.description->estimates().bursts_counter();
    const uint64_t bursts = module.counters[counter];
    const double events = module.counters[counter + 1];
    ++sampling.units;
    addTo(sampling.bursts, bursts);
    sampling.events += events;
    variance += varianceOfCounter(module, counter + 1);
  }
  // The mean over the events that were passed over. A process passes over none at first, so any
  // other mean would be too low for the code that it runs later.
  sampling.weight = std::max({1.0, fraction(sampling.events, sampling.bursts),
                              fraction(variance, sampling.events - sampling.bursts)});
  if (sampling.units > 0 && sampling.bursts == 0) sampling.weight = kWeightOfNoBurst;
  return sampling;
}

std::vector<CopyCounts> estimateUnit(const RecordedModule& module, const Sampling& sampling) {
  const proto::Description& description = *module.description;
  const std::vector<Inlining> inlining = findInlining(description);
  const auto once = static_cast<float>(sampling.doubt());
  std::vector<CopyCounts> copies(description.functions_size());
  for (int i = 0; i < description.functions_size(); ++i) {
    const proto::Function& function = description.functions(i);
    std::vector<PathCount> paths = pathsSeen(module, function.graph());
    const double passes = description.estimates().trips() /
                          std::sqrt(1 + sightingsOf(module, function, paths, sampling));
    const auto repeated = static_cast<float>(once * std::max(passes, 1.0));
    const float outside_loops = inlining[i].late ? repeated : once;
    CopyCounts& copy = copies[i];
    Count entries;
    if (function.has_graph()) {
      allowForWholeRuns(description, function.graph(), inlining[i], sampling, paths);
      copy.graph = estimateGraph(function.graph(), std::move(paths), {outside_loops, repeated});
      entries = copy.graph.ofBlock(0);
    }
    if (function.entries() == proto::Function::ENTRIES_COUNTED) {
      entries = estimateOfCounter(module, function.calls_counter(), outside_loops);
    }
    copy.entries = entries.value;
    if (function.entries() == proto::Function::ENTRIES_UNKNOWN) continue;
    copy.calls = estimateOfCounter(module, uint64_t{function.calls_counter()} + 1,
                                   inlining[i].early ? repeated : outside_loops);
    copy.calls += entries;
    if (function.partial()) copy.calls.certainty = Certainty::kEstimateOfPart;
  }
  return copies;
}

void allowForUnseenPaths(const proto::Graph& graph, GraphCounts& counts) {
  const PathDecoder decoder(graph);
  std::vector<PathStep> steps;
  for (PathCount& path : counts.paths) {
    decoder.decode(path.number, steps);
    path.error.unseen = std::min(counts.ofBlock(steps.front().block).error.unseen,
                                 counts.ofBlock(steps.back().block).error.unseen);
  }
}

}  // namespace pathprof
