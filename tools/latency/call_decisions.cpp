#include "tools/latency/call_decisions.h"

#include <algorithm>

#include "tools/sum/count_sum.h"

namespace pathprof {
namespace {

GraphCounts solve(const proto::Graph& graph, const RecordedModule& counts) {
  std::vector<PathCount> keyed_paths;
  for (const KeyedCount& keyed : counts.keyed) {
    if (graph.has_table() && keyed.table == graph.table()) {
      keyed_paths.push_back({keyed.key - 1, keyed.count});
    }
  }
  return solveGraph(graph, counts.counters, keyed_paths, 0);
}

// Whether some edge or select with the outcome leads to one, or back to itself.
bool canRepeat(const proto::Graph& graph, const std::vector<std::vector<EdgeOutcome>>& outcomes,
               OutcomeId id, std::span<const uint32_t> selecting_blocks) {
  std::vector<bool> has_it(graph.blocks_size());
  std::vector<uint32_t> ahead;
  for (const uint32_t block : selecting_blocks) {
    if (has_it[block]) return true;
    has_it[block] = true;
    for (const proto::Edge& each : graph.blocks(block).edges()) ahead.push_back(each.to());
  }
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
    addSelects(copy->module, unit.functions[host] == function_, code);
    if (unit.functions[host] == function_) continue;
    for (std::vector<EdgeOutcome>& edge : code.outcomes) {
      std::erase_if(edge, [&](EdgeOutcome told) {
        return model.decisions.decisionOf(told.id).function != function_;
      });
    }
  }
}

void CallDecisions::addSelects(uint32_t unit, bool is_own_graph, Code& code) {
  for (int block = 0; block < code.graph->blocks_size(); ++block) {
    for (const proto::Select& select : code.graph->blocks(block).selects()) {
      const OutcomeId counted = model_.decisions.described(unit, select.outcome());
      const Decision& decision = model_.decisions.decisionOf(counted);
      if (decision.kind != Decision::Kind::kCondition ||
          (decision.in_system_header && !model_.decisions.showsSystem()) ||
          (!is_own_graph && decision.function != function_)) {
        continue;
      }
      code.selects.push_back({static_cast<uint32_t>(block), select.counter(), counted,
                              decision.outcomes[decision.outcomes[0] == counted ? 1 : 0]});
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
    RecordedModule counts;
    counts.description = model_.profile.recording->modules[copy->module].description;
    sum.writeTo(counts);
    const GraphCounts solved = solve(*code.graph, counts);
    for (const Select& select : code.selects) {
      const uint64_t runs = solved.blocks[select.block];
      const uint64_t counted = std::min(counts.counters[select.counter], runs);
      tally.outcomes[select.counted] += counted;
      tally.outcomes[select.other] += runs - counted;
    }
    const std::vector<uint64_t>& edges = solved.edges;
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
           std::vector<uint32_t> blocks;
           for (const Select& select : entry.second.selects) {
             if (select.counted == id || select.other == id) blocks.push_back(select.block);
           }
           return canRepeat(*entry.second.graph, entry.second.outcomes, id, blocks);
         });
}

}  // namespace pathprof
