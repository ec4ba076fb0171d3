// The program counts as little as it can: whole paths, or only some of the edges (Graph in
// proto/module.proto). Reports need the count of every block and edge, which this file works out.
//
//       A         From paths: if ABD ran 7 times and ACD 3 times, each path adds its count to the
//      / \        blocks and edges on it. So A = 10, B = 7, C = 3 and D = 10.
//     B   C
//      \ /        From edges: if only BD = 7 and D's return = 10 were counted, then CD = 3, as it
//      is
//       D         D's one unknown edge. That leaves one unknown at B and one at C, and so on.
//
// Both rest on one invariant: what enters a block leaves it. A call that never returns breaks that,
// and the counts are then marked as lower bounds or as approximate, for cut_paths.cpp to complete.
#include "tools/model/graph_counts.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "proto/module.pb.h"
#include "tools/model/dominators.h"

namespace pathprof {
namespace {

uint64_t counterAt(std::span<const uint64_t> counters, uint64_t index) {
  return index < counters.size() ? counters[index] : 0;
}

// For each block, the index of its first edge; and last, the number of edges.
std::vector<uint32_t> firstEdges(const proto::Graph& graph) {
  std::vector<uint32_t> first;
  first.reserve(graph.blocks_size() + 1);
  first.push_back(0);
  for (const proto::Block& block : graph.blocks())
    first.push_back(first.back() + block.edges_size());
  return first;
}

std::vector<PathCount> pathsThatRan(const proto::Graph& graph, std::span<const uint64_t> counters,
                                    std::span<const PathCount> keyed_paths) {
  std::vector<PathCount> paths(keyed_paths.begin(), keyed_paths.end());
  for (uint64_t number = 0; number < graph.array_paths(); ++number) {
    const uint64_t count = counterAt(counters, graph.array_counter() + number);
    if (count > 0) paths.push_back({number, count});
  }
  rankPaths(paths);
  return paths;
}

void countFromPaths(const proto::Graph& graph, std::span<const uint64_t> counters, uint64_t entries,
                    GraphCounts& counts) {
  struct Tally {
    uint64_t instructions = 0;
    uint64_t began = 0;
    uint64_t finished = 0;
  };
  std::vector<Tally> tallies(graph.blocks_size());
  for (int i = 0; i < graph.blocks_size(); ++i) {
    tallies[i].instructions = instructionsIn(graph.blocks(i));
  }
  const std::vector<uint32_t> first_edge = firstEdges(graph);
  const PathDecoder decoder(graph);
  std::vector<PathStep> steps;
  for (PathCount& path : counts.paths) {
    decoder.decode(path.number, steps);
    path.instructions = 0;
    for (const auto [block, edge] : steps) {
      path.instructions += tallies[block].instructions;
      addTo(counts.blocks[block], path.count);
      if (edge != kNone) addTo(counts.edges[first_edge[block] + edge], path.count);
    }
    addTo(tallies[steps.front().block].finished, path.count);
    if (const auto [block, edge] = steps.back(); edge != kNone) {
      addTo(tallies[graph.blocks(block).edges(edge).to()].began, path.count);
    }
  }

  tallies[0].began = std::max(entries, tallies[0].finished);
  for (int i = 0; i < graph.blocks_size(); ++i) {
    const proto::Block& block = graph.blocks(i);
    const uint64_t began = block.has_restarts_counter()
                               ? counterAt(counters, block.restarts_counter())
                               : tallies[i].began;
    const uint64_t unfinished = excess(began, tallies[i].finished);
    addTo(counts.blocks[i], unfinished);
    addTo(counts.unfinished, unfinished);
    // A path that spans a fork ends twice, and one that spans a reset ends without beginning.
    if (tallies[i].finished > began) counts.certainty = Certainty::kApproximate;
  }
  if (counts.unfinished > 0) counts.certainty = combine(counts.certainty, Certainty::kLowerBound);
}

// Finds the edges that have no counter, each from a block where it is the only unknown.
class FlowSolver {
 public:
  FlowSolver(const proto::Graph& graph, std::span<const uint64_t> counters, GraphCounts& counts)
      : graph_(graph), counters_(counters), counts_(counts), flows_(graph.blocks_size()) {}

  void solve(uint64_t entries) {
    readCounters();
    std::vector<uint32_t> ready(flows_.size());
    std::iota(ready.begin(), ready.end(), 0);
    while (!ready.empty()) {
      const uint32_t block = ready.back();
      ready.pop_back();
      const Flow& flow = flows_[block];
      if (flow.unknowns != 1 || !conserves(block)) continue;
      const uint32_t edge = flow.unknown_edges;
      const auto [from, to] = ends_[edge];
      toggleUnknown(edge, -1);
      setCount(edge, from == block ? excess(flow.in, flow.out) : excess(flow.out, flow.in));
      ready.push_back(from == block ? to : from);
    }
    countBlocks(entries);
  }

 private:
  struct Flow {
    uint64_t in = 0;
    uint64_t out = 0;
    int unknowns = 0;
    uint32_t unknown_edges = 0;  // Their indices, combined by exclusive or.
  };
  struct Ends {
    uint32_t from;
    uint32_t to;
  };

  bool conserves(uint32_t block) const { return block != 0 && !graph_.blocks(block).restarts(); }

  void setCount(uint32_t edge, uint64_t count) {
    counts_.edges[edge] = count;
    addTo(flows_[ends_[edge].from].out, count);
    addTo(flows_[ends_[edge].to].in, count);
  }

  void toggleUnknown(uint32_t edge, int change) {
    for (const uint32_t block : {ends_[edge].from, ends_[edge].to}) {
      flows_[block].unknowns += change;
      flows_[block].unknown_edges ^= edge;
    }
  }

  void readCounters() {
    for (uint32_t from = 0; from < flows_.size(); ++from) {
      const proto::Block& block = graph_.blocks(from);
      if (block.edges().empty() && block.has_counter()) {
        flows_[from].out = counterAt(counters_, block.counter());
      }
      for (const proto::Edge& edge : block.edges()) {
        ends_.push_back({from, edge.to()});
        if (edge.has_counter()) {
          setCount(ends_.size() - 1, counterAt(counters_, edge.counter()));
        } else {
          toggleUnknown(ends_.size() - 1, 1);
        }
      }
    }
  }

  void countBlocks(uint64_t entries) {
    for (uint32_t i = 0; i < flows_.size(); ++i) {
      const proto::Block& block = graph_.blocks(i);
      const Flow& flow = flows_[i];
      uint64_t arrivals = i == 0 ? entries : flow.in;
      if (block.has_restarts_counter()) arrivals = counterAt(counters_, block.restarts_counter());
      counts_.blocks[i] = std::max(arrivals, flow.out);
      if (!conserves(i)) addTo(counts_.unfinished, excess(arrivals, flow.out));
      if (flow.unknowns > 0 || arrivals > flow.out || (conserves(i) && arrivals < flow.out)) {
        counts_.certainty = Certainty::kApproximate;
      }
    }
  }

  const proto::Graph& graph_;
  std::span<const uint64_t> counters_;
  GraphCounts& counts_;
  std::vector<Flow> flows_;
  std::vector<Ends> ends_;
};

// A block that ran, and has one way in, was entered that way.
void markSoleEntrances(const proto::Graph& graph, GraphCounts& counts) {
  std::vector<uint32_t> entrances(graph.blocks_size());
  for (const proto::Block& block : graph.blocks()) {
    for (const proto::Edge& edge : block.edges()) ++entrances[edge.to()];
  }
  uint32_t index = 0;
  for (const proto::Block& block : graph.blocks()) {
    for (const proto::Edge& edge : block.edges()) {
      const bool sole = entrances[edge.to()] == 1 && !graph.blocks(edge.to()).restarts();
      const Count count = counts.ofEdge(index);
      if (sole && count.value == 0 && !count.exact() && counts.blocks[edge.to()] > 0) {
        counts.edges[index] = 1;
      }
      ++index;
    }
  }
}

void markEntered(const proto::Graph& graph, uint32_t block, GraphCounts& counts) {
  if (counts.blocks[block] > 0 || counts.ofBlock(block).exact()) return;
  counts.blocks[block] = 1;
  if (!counts.detail) return;
  const auto& calls = graph.blocks(block).calls();
  std::vector<Count>& locations = counts.detail->locations[block];
  const size_t sure = calls.empty() ? locations.size() : calls[0].position();
  for (size_t i = 0; i < sure; ++i) locations[i].value = 1;
}

GraphCounts::Detail detailOf(const proto::Graph& graph, const GraphCounts& counts) {
  if (counts.detail) return *counts.detail;
  GraphCounts::Detail detail{std::vector(counts.blocks.size(), counts.certainty),
                             std::vector(counts.edges.size(), counts.certainty),
                             {}};
  for (int i = 0; i < graph.blocks_size(); ++i) {
    detail.locations.emplace_back(graph.blocks(i).locations_size(), counts.ofBlock(i));
  }
  return detail;
}

// No burst counts in two units, so the errors of copies are independent.
void addErrors(std::vector<CountError>& sum, const std::vector<CountError>& more) {
  for (size_t i = 0; i < sum.size(); ++i) sum[i].addIndependent(more[i]);
}

}  // namespace

uint64_t instructionsIn(const proto::Block& block) {
  uint64_t sum = 0;
  for (const uint32_t weight : block.weights()) sum += weight;
  return std::max<uint64_t>(sum, 1);
}

void rankPaths(std::vector<PathCount>& paths) {
  std::ranges::sort(paths, {}, &PathCount::number);
  size_t kept = 0;
  for (const PathCount& path : paths) {
    if (kept > 0 && paths[kept - 1].number == path.number) {
      addTo(paths[kept - 1].count, path.count);
      paths[kept - 1].error.addIndependent(path.error);
    } else if (path.count > 0) {
      paths[kept++] = path;
    }
  }
  paths.resize(kept);
  std::ranges::sort(paths, [](const PathCount& a, const PathCount& b) {
    return std::tie(b.count, a.number) < std::tie(a.count, b.number);
  });
}

void rankCuts(std::vector<CutPath>& cuts) {
  const auto place = [](const CutPath& cut) {
    return std::tie(cut.block, cut.position, cut.number);
  };
  std::ranges::sort(cuts, {}, place);
  size_t kept = 0;
  for (const CutPath& cut : cuts) {
    if (kept > 0 && place(cuts[kept - 1]) == place(cut)) {
      cuts[kept - 1].count += cut.count;
    } else {
      cuts[kept++] = cut;
    }
  }
  cuts.resize(kept);
  std::ranges::sort(cuts, [&](const CutPath& a, const CutPath& b) {
    return a.count.value != b.count.value ? a.count.value > b.count.value : place(a) < place(b);
  });
}

std::vector<uint64_t> blocksOfFinishedPaths(const proto::Graph& graph, const GraphCounts& counts) {
  std::vector<uint64_t> blocks(graph.blocks_size());
  const PathDecoder decoder(graph);
  std::vector<PathStep> steps;
  for (const PathCount& path : counts.paths) {
    decoder.decode(path.number, steps);
    for (const PathStep& step : steps) addTo(blocks[step.block], path.count);
  }
  return blocks;
}

void addCounts(const proto::Graph& graph, GraphCounts& sum, const GraphCounts& more) {
  if (sum.detail || more.detail) {
    GraphCounts::Detail both = detailOf(graph, sum);
    for (uint32_t block = 0; block < both.blocks.size(); ++block) {
      both.blocks[block] = combine(both.blocks[block], more.ofBlock(block).certainty);
      std::vector<Count>& locations = both.locations[block];
      for (uint32_t i = 0; i < locations.size(); ++i) locations[i] += more.at(block, i);
    }
    for (uint32_t edge = 0; edge < both.edges.size(); ++edge) {
      both.edges[edge] = combine(both.edges[edge], more.ofEdge(edge).certainty);
    }
    sum.detail = std::move(both);
  }
  if (!sum.errors) {
    sum.errors = more.errors;
  } else if (more.errors) {
    addErrors(sum.errors->blocks, more.errors->blocks);
    addErrors(sum.errors->edges, more.errors->edges);
  }
  for (size_t i = 0; i < sum.blocks.size(); ++i) addTo(sum.blocks[i], more.blocks[i]);
  for (size_t i = 0; i < sum.edges.size(); ++i) addTo(sum.edges[i], more.edges[i]);
  sum.paths.insert(sum.paths.end(), more.paths.begin(), more.paths.end());
  sum.cuts.insert(sum.cuts.end(), more.cuts.begin(), more.cuts.end());
  sum.trips.insert(sum.trips.end(), more.trips.begin(), more.trips.end());
  sum.pairs.insert(sum.pairs.end(), more.pairs.begin(), more.pairs.end());
  addTo(sum.unfinished, more.unfinished);
  sum.certainty = combine(sum.certainty, more.certainty);
}

GraphCounts solveGraph(const proto::Graph& graph, std::span<const uint64_t> counters,
                       std::span<const PathCount> keyed_paths, uint64_t entries) {
  GraphCounts counts;
  counts.blocks.resize(graph.blocks_size());
  counts.edges.resize(firstEdges(graph).back());
  if (graph.paths() > 0) {
    counts.paths = pathsThatRan(graph, counters, keyed_paths);
    countFromPaths(graph, counters, entries, counts);
  } else {
    FlowSolver(graph, counters, counts).solve(entries);
  }
  markAsRun(graph, {}, counts);
  return counts;
}

void markAsRun(const proto::Graph& graph, std::span<const uint32_t> blocks, GraphCounts& counts) {
  if (counts.certainty == Certainty::kExact) return;
  for (const uint32_t block : blocks) markEntered(graph, block, counts);
  const std::vector<uint32_t> dominator = immediateDominators(graph);
  for (uint32_t block = 0; block < dominator.size(); ++block) {
    if (counts.blocks[block] == 0) continue;
    for (uint32_t up = dominator[block]; up != kNone && counts.blocks[up] == 0;
         up = dominator[up]) {
      markEntered(graph, up, counts);
    }
  }
  markSoleEntrances(graph, counts);
}

PathDecoder::PathDecoder(const proto::Graph& graph) : graph_(graph) {
  for (int i = 0; i < graph.blocks_size(); ++i) {
    if (graph.blocks(i).has_start()) starts_.push_back({graph.blocks(i).start(), uint32_t(i)});
  }
  std::ranges::sort(starts_, {}, [](Start start) { return std::pair(start.value, start.block); });
}

void PathDecoder::decode(uint64_t number, std::vector<PathStep>& steps) const {
  steps.clear();
  const Start& start = *(std::ranges::upper_bound(starts_, number, {}, &Start::value) - 1);
  number -= start.value;
  uint32_t block = start.block;
  do {
    const auto& edges = graph_.blocks(block).edges();
    uint32_t taken = kNone;
    for (int i = 0; i < edges.size(); ++i) {
      const uint64_t value = edges[i].value();
      if (value <= number && (taken == kNone || value > edges[taken].value())) taken = i;
    }
    steps.push_back({block, taken});
    if (taken == kNone) return;
    number -= edges[taken].value();
    block = edges[taken].to();
  } while (!graph_.blocks(block).has_start());
}

void PathDecoder::decodeUpTo(uint64_t number, uint32_t last, std::vector<PathStep>& steps) const {
  decode(number, steps);
  const auto found = std::ranges::find(steps, last, &PathStep::block);
  if (found != steps.end()) steps.erase(found + 1, steps.end());
  steps.back().edge = kNone;
}

}  // namespace pathprof
