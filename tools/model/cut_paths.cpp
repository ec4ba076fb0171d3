// A path is counted at its end, so the counts lack the paths that were cut. It is known how many of
// those began at each start, and they can only have stopped at calls:
//
//     int check(int x) {           100 entries, 70 finished paths, so 30 were cut
//       if (x >= 30) return x;     100, as all begin here
//       if (x < 0)                 30, as this is the only way to a call
//         x = 0;                   at least 0: they may or may not have come this way
//       fail(x);                   30
//       return 0;                  0, as no call follows at which they could stop
//     }
//
// So the cut paths are a flow from the starts to the calls, which bounded_flow.h solves. Whatever
// is known of how often a call was made narrows it. In mode EDGES the same is done for the whole
// flow, with the counted edges as what is known.
//
// Where a call counts each way to it, the ways that never got to a later count are known one by
// one, and their flow begins only at that call. With all calls counted, nothing is left open.
//
// The invariant: a count is exact if every flow that fits the evidence agrees on it, and otherwise
// it is the least that any has.
#include "tools/model/cut_paths.h"

#include <algorithm>
#include <map>
#include <utility>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

// How much must be assumed for a flow to fit.
enum class Freedom : uint8_t {
  kStopsAtCalls,
  kStopsAnywhere,
  kForks,  // A path can also begin within a call, as the child's does after fork.
};

// Paths that are known as far as some point, and no further: how many have each number there.
using KnownPaths = std::map<uint64_t, uint64_t>;

// Calls divide each block into stretches. Both are numbered through the whole graph, and a block
// has one stretch more than it has calls. So its stretch before call `c` is `c + block`.
struct Numbering {
  explicit Numbering(const proto::Graph& graph) {
    for (const proto::Block& block : graph.blocks()) {
      first_call.push_back(first_call.back() + block.calls_size());
      first_edge.push_back(first_edge.back() + block.edges_size());
    }
  }

  uint32_t firstStretch(uint32_t block) const { return first_call[block] + block; }

  std::vector<uint32_t> first_call{0};
  std::vector<uint32_t> first_edge{0};
};

// All that the counters say of single paths. In mode EDGES that is nothing.
class CountedPaths {
 public:
  CountedPaths(const proto::Graph& graph, const Numbering& numbering, const CutEvidence& evidence,
               const GraphCounts& counts)
      : stretches(numbering.firstStretch(graph.blocks_size())),
        edges(counts.edges.size()),
        at_starts(graph.blocks_size()),
        at_calls(evidence.calls.size()),
        graph_(graph),
        numbering_(numbering),
        decoder_(graph),
        went_on_from_starts_(graph.blocks_size()),
        traffic_(evidence.calls.size()) {
    if (graph.paths() == 0) return;
    for (const PathCount& path : counts.paths) {
      decoder_.decode(path.number, steps_);
      noteArrival(kNone, path.count);
      forEachCountUpTo(kNone, [&](uint64_t& count) { addTo(count, path.count); });
      const auto [block, edge] = steps_.back();
      if (edge != kNone) addTo(at_starts[graph.blocks(block).edges(edge).to()], path.count);
    }
    for (uint32_t call = 0; call < at_calls.size(); ++call) {
      for (const PathCount& way : evidence.calls[call].ways) {
        if (!decodeWay(call, way.number)) continue;
        noteArrival(call, way.count);
        traffic_[call][way.number].arrived = way.count;
      }
    }
    settleCalls();
    at_starts[0] = evidence.entries;
    for (int i = 0; i < graph.blocks_size(); ++i) {
      if (graph.blocks(i).has_restarts_counter()) {
        at_starts[i] = evidence.counters[graph.blocks(i).restarts_counter()];
      }
      adds_up &= at_starts[i] >= went_on_from_starts_[i];
      at_starts[i] = excess(at_starts[i], went_on_from_starts_[i]);
    }
  }

  // The counts of the paths as far as they are known.
  std::vector<uint64_t> stretches;
  std::vector<uint64_t> edges;

  // The paths that are known no further than each block's head, or than each call.
  std::vector<uint64_t> at_starts;
  std::vector<KnownPaths> at_calls;

  bool adds_up = true;  // Not if a path spans a fork or a reset whose call is not counted.

 private:
  struct Traffic {
    uint64_t arrived = 0;
    uint64_t went_on = 0;
  };

  // Puts a way to the call in `steps_`. It fails only in a corrupt profile.
  bool decodeWay(uint32_t call, uint64_t number) {
    const auto& firsts = numbering_.first_call;
    const uint32_t block = std::ranges::upper_bound(firsts, call) - firsts.begin() - 1;
    if (number >= graph_.paths()) return false;
    decoder_.decodeUpTo(number, block, steps_);
    return steps_.back().block == block;
  }

  // Paths that went no further than a call are added up to there. Where more went on than arrived,
  // as from fork, the rest began there, and the way to it is taken off for them.
  void settleCalls() {
    for (const bool adding : {true, false}) {
      for (uint32_t call = 0; call < traffic_.size(); ++call) {
        for (const auto& [number, traffic] : traffic_[call]) {
          const auto [arrived, went_on] = traffic;
          const uint64_t change = adding ? excess(arrived, went_on) : excess(went_on, arrived);
          if (change == 0 || !decodeWay(call, number)) continue;
          if (adding) at_calls[call][number] = change;
          forEachCountUpTo(call, [&](uint64_t& count) {
            count = adding ? saturatingAdd(count, change) : excess(count, change);
          });
        }
      }
    }
  }

  // Paths came by `steps_` to the call `end`, or to their end. So they went on from the last
  // counted call before that.
  void noteArrival(uint32_t end, uint64_t count) {
    uint64_t* went_on = &went_on_from_starts_[steps_.front().block];
    uint64_t number = graph_.blocks(steps_.front().block).start();
    std::pair<uint32_t, uint64_t> last{kNone, 0};
    for (const auto [block, edge] : steps_) {
      uint32_t call = numbering_.first_call[block];
      for (const proto::Call& described : graph_.blocks(block).calls()) {
        if (call == end) break;
        if (described.numbers() > 0) last = {call, number};
        ++call;
      }
      if (edge != kNone) number += graph_.blocks(block).edges(edge).value();
    }
    if (last.first != kNone) went_on = &traffic_[last.first][last.second].went_on;
    addTo(*went_on, count);
  }

  template <typename Visit>
  void forEachCountUpTo(uint32_t end, Visit visit) {
    for (const auto [block, edge] : steps_) {
      const bool stops = end != kNone && edge == kNone;
      const uint32_t last = (stops ? end : numbering_.first_call[block + 1]) + block;
      for (uint32_t i = numbering_.firstStretch(block); i <= last; ++i) visit(stretches[i]);
      if (edge != kNone) visit(edges[numbering_.first_edge[block] + edge]);
    }
  }

  const proto::Graph& graph_;
  const Numbering& numbering_;
  const PathDecoder decoder_;
  std::vector<PathStep> steps_;
  std::vector<uint64_t> went_on_from_starts_;
  std::vector<std::map<uint64_t, Traffic>> traffic_;  // By call, and by the number of the way.
};

// The flow that is not in CountedPaths. Each stretch is an arc from its head to its tail, and the
// arc of a call leads from one stretch's tail to the next one's head.
class OpenFlow {
 public:
  OpenFlow(const proto::Graph& graph, const Numbering& numbering, const CutEvidence& evidence,
           const CountedPaths& counted, Freedom freedom)
      : graph_(graph),
        numbering_(numbering),
        evidence_(evidence),
        counted_(counted),
        freedom_(freedom),
        has_paths_(graph.paths() > 0) {
    for (uint32_t i = 0; i < counted.stretches.size(); ++i) addArc(headOf(i), tailOf(i), {});
    for (int block = 0; block < graph.blocks_size(); ++block) {
      addWayIn(block);
      addCalls(block);
      addWaysOut(block);
    }
  }

  bool solve() {
    std::optional<std::vector<Count>> flows = leastFlows(headOf(counted_.stretches.size()), arcs_);
    if (flows) flows_ = std::move(*flows);
    return flows.has_value();
  }

  void write(GraphCounts& counts) const {
    GraphCounts::Detail detail;
    counts.certainty = Certainty::kExact;
    const auto note = [&](Count count) {
      counts.certainty = combine(counts.certainty, count.certainty);
      return count;
    };
    for (int block = 0; block < graph_.blocks_size(); ++block) {
      uint32_t stretch = numbering_.firstStretch(block);
      const auto count_of_stretch = [&] {
        return note(total(counted_.stretches[stretch], stretch));
      };
      counts.blocks[block] = count_of_stretch().value;
      detail.blocks.push_back(count_of_stretch().certainty);
      std::vector<Count>& locations = detail.locations.emplace_back();
      for (const proto::Call& call : graph_.blocks(block).calls()) {
        locations.resize(call.position(), count_of_stretch());
        ++stretch;
      }
      locations.resize(graph_.blocks(block).locations_size(), count_of_stretch());
    }
    for (size_t edge = 0; edge < edge_arcs_.size(); ++edge) {
      const Count count = note(total(counted_.edges[edge], edge_arcs_[edge]));
      counts.edges[edge] = count.value;
      detail.edges.push_back(count.certainty);
    }
    counts.detail = std::move(detail);
    counts.unfinished = excess(began_, ended_);
    if (addsUp()) listCuts(counts.cuts);
  }

 private:
  static constexpr uint32_t kOutside = 0;
  static uint32_t headOf(uint32_t stretch) { return 2 * stretch + 1; }
  static uint32_t tailOf(uint32_t stretch) { return 2 * stretch + 2; }

  struct Stop {
    uint32_t block;
    uint32_t position;
    uint32_t arc;
  };

  bool addsUp() const { return counted_.adds_up && freedom_ != Freedom::kForks; }

  // `value` is what a path's number gains along the arc.
  uint32_t addArc(uint32_t from, uint32_t to, Range range, uint64_t value = 0) {
    arcs_.push_back({from, to, range});
    values_.push_back(value);
    return arcs_.size() - 1;
  }

  void addSource(uint32_t node, uint64_t count, uint64_t number) {
    if (count > 0) addArc(kOutside, node, {count, count}, number);
    addTo(began_, count);
  }

  Range exactly(uint32_t counter) const {
    return {evidence_.counters[counter], evidence_.counters[counter]};
  }

  void addWayIn(uint32_t block) {
    const proto::Block& described = graph_.blocks(block);
    uint64_t count = block == 0 ? evidence_.entries : 0;
    if (described.has_restarts_counter()) count = exactly(described.restarts_counter()).least;
    addSource(headOf(numbering_.firstStretch(block)),
              has_paths_ ? counted_.at_starts[block] : count, described.start());
  }

  void addCalls(uint32_t block) {
    uint32_t call = numbering_.first_call[block];
    for (const proto::Call& described : graph_.blocks(block).calls()) {
      const uint32_t before = call + block, within = headOf(before + 1);
      const Range times = evidence_.calls[call].times;
      const uint64_t known = counted_.stretches[before];
      Range open{excess(times.least, known), excess(times.most, known)};
      if (times.most == UINT64_MAX) open.most = UINT64_MAX;
      addArc(tailOf(before), within, open);
      stops_.push_back({block, described.position(), addArc(within, kOutside, {})});
      for (const auto [number, count] : counted_.at_calls[call]) addSource(within, count, number);
      if (freedom_ != Freedom::kStopsAtCalls) addArc(tailOf(before), kOutside, {});
      if (freedom_ == Freedom::kForks && times.most > 0) addArc(kOutside, within, {});
      ++call;
    }
  }

  // A path that leaves the function or comes to a start is counted, so no open flow goes there.
  void addWaysOut(uint32_t block) {
    const proto::Block& described = graph_.blocks(block);
    const uint32_t tail = tailOf(numbering_.firstStretch(block + 1) - 1);
    if (freedom_ != Freedom::kStopsAtCalls) addArc(tail, kOutside, {});
    if (described.has_counter()) {
      addArc(tail, kOutside, exactly(described.counter()));
      addTo(ended_, arcs_.back().range.least);
    }
    for (const proto::Edge& edge : described.edges()) {
      const proto::Block& to = graph_.blocks(edge.to());
      Range range = edge.has_counter() ? exactly(edge.counter()) : Range();
      if (to.has_start()) range = {0, 0};
      if (to.restarts()) addTo(ended_, range.least);
      const uint32_t head = to.restarts() ? kOutside : headOf(numbering_.firstStretch(edge.to()));
      edge_arcs_.push_back(addArc(tail, head, range, edge.value()));
    }
  }

  static bool mayFlow(Count flow) { return flow.value > 0 || !flow.exact(); }

  Count total(uint64_t known, uint32_t arc) const {
    Count count = flows_[arc];
    // A thread that is stopped in a loop takes with it the counts that were in registers.
    const uint32_t stretch = (arcs_[arc].from - 1) / 2;
    if (freedom_ != Freedom::kStopsAtCalls && mayFlow(flows_[stretch])) {
      count.certainty = Certainty::kLowerBound;
    }
    addTo(count.value, known);
    if (!addsUp() && count.value > 0) count.certainty = Certainty::kApproximate;
    return count;
  }

  // The way to a stop is known if, going back, there is only ever one arc that flow can come by.
  void listCuts(std::vector<CutPath>& cuts) const {
    std::vector<std::vector<uint32_t>> ways_in(headOf(counted_.stretches.size()));
    for (uint32_t arc = 0; arc < arcs_.size(); ++arc) {
      if (mayFlow(flows_[arc])) ways_in[arcs_[arc].to].push_back(arc);
    }
    const auto is_source = [&](uint32_t arc) { return arcs_[arc].from == kOutside; };
    for (const auto& [block, position, stop] : stops_) {
      const Count stopped = flows_[stop];
      if (stopped.value == 0) continue;
      const std::vector<uint32_t>* in = &ways_in[arcs_[stop].from];
      uint64_t number = 0;
      for (; has_paths_ && in->size() == 1 && !is_source(in->front());
           in = &ways_in[arcs_[in->front()].from]) {
        number += values_[in->front()];
      }
      uint64_t began = 0;
      for (const uint32_t arc : *in) addTo(began, flows_[arc].value);
      if (!has_paths_ || !std::ranges::all_of(*in, is_source) ||
          (in->size() > 1 && began != stopped.value)) {
        cuts.push_back({block, position, std::nullopt, stopped});
        continue;
      }
      for (const uint32_t arc : *in) {
        const uint64_t whole = number + values_[arc];
        if (whole >= graph_.paths()) continue;  // Only in a corrupt graph.
        cuts.push_back({block, position, whole, in->size() == 1 ? stopped : flows_[arc]});
      }
    }
    rankCuts(cuts);
  }

  const proto::Graph& graph_;
  const Numbering& numbering_;
  const CutEvidence& evidence_;
  const CountedPaths& counted_;
  const Freedom freedom_;
  const bool has_paths_;
  std::vector<FlowArc> arcs_;  // The stretches come first.
  std::vector<uint64_t> values_;
  std::vector<uint32_t> edge_arcs_;
  std::vector<Stop> stops_;
  uint64_t began_ = 0;
  uint64_t ended_ = 0;
  std::vector<Count> flows_;
};

// The paths can add up though one was cut, if it began in the child of a fork.
bool callsAgree(const proto::Graph& graph, const CutEvidence& evidence, const GraphCounts& counts) {
  auto call = evidence.calls.begin();
  for (int block = 0; block < graph.blocks_size(); ++block) {
    for (int i = 0; i < graph.blocks(block).calls_size(); ++i) {
      if (call++->times.least != counts.blocks[block]) return false;
    }
  }
  return true;
}

}  // namespace

void countCutPaths(const proto::Graph& graph, const CutEvidence& evidence, GraphCounts& counts) {
  if (!graph.lists_calls()) return;
  if (counts.certainty == Certainty::kExact && callsAgree(graph, evidence, counts)) return;
  const Numbering numbering(graph);
  const CountedPaths counted(graph, numbering, evidence, counts);
  for (const Freedom freedom : {Freedom::kStopsAtCalls, Freedom::kStopsAnywhere, Freedom::kForks}) {
    if (freedom == Freedom::kStopsAtCalls && evidence.interrupted) continue;
    OpenFlow open(graph, numbering, evidence, counted, freedom);
    if (open.solve()) return open.write(counts);
  }
  counts.certainty = combine(counts.certainty, Certainty::kLowerBound);
}

}  // namespace pathprof
