#include "tools/latency/call_decisions.h"

#include <algorithm>

#include "tools/sum/count_sum.h"

namespace pathprof {
namespace {

std::vector<uint64_t> edgeCounts(const RecordedModule& unit, const proto::Graph& graph,
                                 const CountSum& sum) {
  RecordedModule counts;
  counts.description = unit.description;
  sum.writeTo(counts);
  std::vector<PathCount> keyed_paths;
  for (const KeyedCount& keyed : counts.keyed) {
    if (graph.has_table() && keyed.table == graph.table()) {
      keyed_paths.push_back({keyed.key - 1, keyed.count});
    }
  }
  return solveGraph(graph, counts.counters, keyed_paths, 0).edges;
}

// Whether some edge with the outcome leads to one, or back to itself.
bool canRepeat(const proto::Graph& graph, const std::vector<std::vector<EdgeOutcome>>& outcomes,
               OutcomeId id) {
  std::vector<bool> has_it(graph.blocks_size());
  std::vector<uint32_t> ahead;
  size_t edge = 0;
  for (int block = 0; block < graph.blocks_size(); ++block) {
    for (const proto::Edge& each : graph.blocks(block).edges()) {
      const auto times = std::ranges::count_if(
          outcomes[edge++], [&](EdgeOutcome told) { return told.id == id && !told.withdraws; });
      if (times > 1) return true;
      if (times == 0) continue;
      has_it[block] = true;
      ahead.push_back(each.to());
    }
  }
  std::vector<bool> reached(graph.blocks_size());
  while (!ahead.empty()) {
    const uint32_t block = ahead.back();
    ahead.pop_back();
    if (has_it[block]) return true;
    if (reached[block]) continue;
    reached[block] = true;
    for (const proto::Edge& each : graph.blocks(block).edges()) ahead.push_back(each.to());
  }
  return false;
}

}  // namespace

CallDecisions::CallDecisions(PathModel& model, const FunctionLatency& latency)
    : model_(model), function_(latency.function) {
  for (const RecordedLatency* copy : latency.copies) {
    const Unit& unit = model.profile.units[copy->module];
    const uint32_t host = copy->figures.graph();
    if (!copy->figures.has_graph() || !unit.description->functions(host).has_graph()) continue;
    Variant variant;
    variant.unit = copy->module;
    variant.index = host;
    Code& code = code_[copy];
    code.graph = &model.profile.graph(variant);
    variant.counts = solveGraph(*code.graph, {}, {}, 0);
    code.outcomes = model.decisions.outcomesOf(variant);
    if (unit.functions[host] == function_) continue;
    for (std::vector<EdgeOutcome>& edge : code.outcomes) {
      std::erase_if(edge, [&](EdgeOutcome told) {
        return model.decisions.decisionOf(told.id).function != function_;
      });
    }
  }
}

DecisionTally CallDecisions::tally(std::span<const CopyWork> calls) const {
  DecisionTally tally;
  std::map<const RecordedLatency*, CountSum> sums;
  for (const auto [copy, work] : calls) {
    if (!code_.contains(copy) || work->counted_calls() == 0) continue;
    tally.calls += work->counted_calls();
    sums[copy].add(work->counts(), 1);
  }
  for (const auto& [copy, sum] : sums) {
    const Code& code = code_.at(copy);
    const std::vector<uint64_t> edges =
        edgeCounts(model_.profile.recording->modules[copy->module], *code.graph, sum);
    for (size_t edge = 0; edge < edges.size(); ++edge) {
      for (const auto [id, withdraws] : code.outcomes[edge]) {
        tally.outcomes[id] += (withdraws ? -1.0 : 1.0) * edges[edge];
      }
    }
  }
  std::erase_if(tally.outcomes, [](const auto& entry) { return entry.second <= 0; });
  for (const auto& [id, times] : tally.outcomes) {
    tally.decisions[model_.decisions.outcome(id).decision] += times;
  }
  return tally;
}

bool CallDecisions::isOncePerCall(OutcomeId id) const {
  return !model_.profile.measured(function_).recursive &&
         std::ranges::none_of(code_, [&](const auto& entry) {
           return canRepeat(*entry.second.graph, entry.second.outcomes, id);
         });
}

}  // namespace pathprof
