#include "tools/paths/decisions.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "proto/module.pb.h"
#include "tools/paths/source_words.h"

namespace pathprof {
namespace {

using EdgeOutcomes = std::vector<std::vector<EdgeOutcome>>;

bool hasTwoWays(Decision::Kind kind) {
  using enum Decision::Kind;
  return kind == kCondition || kind == kRange || kind == kMerged;
}

const proto::Location& locationAt(const Unit& unit, uint32_t location) {
  return location == 0 ? proto::Location::default_instance()
                       : unit.description->locations(location - 1);
}

// An edge of format 1.0 may have been inverted, so it is known by how far up its target is.
size_t rankOfJump(const FlowBlock& block, uint32_t index) {
  const auto place = [&](uint32_t i) {
    const SourceLine target = block.edges[i].target;
    return std::tuple(target.file != block.branch.file, target.line, i);
  };
  size_t rank = 0;
  for (uint32_t i = 0; i < block.edges.size(); ++i) {
    if (block.edges[i].kind == FlowEdge::Kind::kJump && place(i) < place(index)) ++rank;
  }
  return rank;
}

// The optimiser may have merged the branch whose outcome was to be withdrawn.
void dropIdleWithdrawals(EdgeOutcomes& edges) {
  absl::flat_hash_set<OutcomeId> told;
  for (const std::vector<EdgeOutcome>& edge : edges) {
    for (const EdgeOutcome& each : edge) {
      if (!each.withdraws) told.insert(each.id);
    }
  }
  for (std::vector<EdgeOutcome>& edge : edges) {
    std::erase_if(edge, [&](const EdgeOutcome& each) { return !told.contains(each.id); });
  }
}

}  // namespace

Decisions::Decisions(const Profile& profile, DecisionOptions options)
    : profile_(profile), options_(options), by_unit_(profile.units.size()) {}

// Without a line, only its function tells a decision from others.
DecisionId Decisions::add(Decision decision) {
  const auto [entry, is_new] = by_key_.try_emplace(
      Key{decision.kind, decision.at.known() ? kNone : decision.function, decision.at,
          decision.column,
          decision.described != nullptr ? decision.described->text().end_column() : 0,
          decision.part, decision.parts, decision.operands},
      decisions_.size());
  const DecisionId id = entry->second;
  if (!is_new) {
    decisions_[id].partial |= decision.partial;
    return id;
  }
  decision.in_system_header = decision.at.known() && profile_.files[decision.at.file].is_system;
  decisions_.push_back(std::move(decision));
  if (hasTwoWays(decisions_[id].kind)) {
    for (const char* key : {"yes", "no"}) add(Outcome{id, key});
  }
  return id;
}

OutcomeId Decisions::add(Outcome outcome, std::string identity) {
  if (identity.empty()) identity = outcome.key;
  const auto [entry, is_new] =
      outcomes_by_key_.try_emplace({outcome.decision, std::move(identity)}, outcomes_.size());
  if (is_new) {
    decisions_[outcome.decision].outcomes.push_back(entry->second);
    outcomes_.push_back(std::move(outcome));
  }
  return entry->second;
}

DecisionId Decisions::described(uint32_t unit_index, uint32_t index) {
  const Unit& unit = profile_.units[unit_index];
  std::vector<DecisionId>& known = by_unit_[unit_index];
  known.resize(unit.description->decisions_size(), kNone);
  if (known[index] != kNone) return known[index];

  const proto::Decision& source = unit.description->decisions(index);
  Decision decision{.kind = static_cast<Decision::Kind>(source.kind()),
                    .function = unit.functions[source.function()],
                    .at = lineOf(unit, source.text()),
                    .column = source.text().column(),
                    .part = source.part(),
                    .parts = source.parts(),
                    .partial = source.partial(),
                    .unit = &unit,
                    .described = &source};
  if (decision.kind == Decision::Kind::kMerged) takeOperands(unit_index, decision);
  const DecisionId id = add(std::move(decision));
  if (source.kind() == proto::Decision::SWITCH) {
    for (const proto::Arm& arm : source.arms()) armsOf(unit, id, {&arm});
  }
  return known[index] = id;
}

// It is told as `a || b` where that needs fewer negations than `!a && !b`.
void Decisions::takeOperands(uint32_t unit, Decision& merged) {
  size_t negations = 0;
  const Decision* first = nullptr;
  for (const proto::Outcome& operand : merged.described->operands()) {
    const OutcomeId id = merged.operands.emplace_back(described(unit, operand));
    negations += outcome(id).key == "no" ? 1 : 0;
    if (first == nullptr || first->in_system_header) first = &decisionOf(id);
  }
  merged.is_any = 2 * negations > merged.operands.size();
  merged.function = first->function;
  merged.at = first->at;
  merged.column = first->column;
}

OutcomeId Decisions::described(uint32_t unit, const proto::Outcome& outcome) {
  const DecisionId id = described(unit, outcome.decision());
  const Decision& made = decision(id);
  if (hasTwoWays(made.kind)) return made.outcomes[(outcome.arms(0) == 0) != made.is_any ? 0 : 1];
  const proto::Decision& source = profile_.units[unit].description->decisions(outcome.decision());
  std::vector<const proto::Arm*> arms;
  for (const uint32_t arm : outcome.arms()) arms.push_back(&source.arms(arm));
  return armsOf(profile_.units[unit], id, std::move(arms));
}

OutcomeId Decisions::armsOf(const Unit& unit, DecisionId id, std::vector<const proto::Arm*> arms) {
  const auto span_of = [](const proto::Arm& arm) -> const proto::Span& {
    return arm.labels().empty() ? arm.code() : arm.labels(0);
  };
  std::string key;
  for (const proto::Arm* arm : arms) {
    absl::StrAppend(&key, absl::StrJoin(arm->cases(), ","), arm->is_default() ? "d;" : ";");
    if (arm->is_default() || !arm->cases().empty()) continue;
    const auto& all = decision(id).described->arms();
    const auto is_same = [&](const proto::Arm& each) {
      return span_of(each).line() == span_of(*arm).line() &&
             (span_of(each).line() != 0 ? span_of(each).column() == span_of(*arm).column()
                                        : &each == arm);
    };
    absl::StrAppend(&key, "#", std::find_if(all.begin(), all.end(), is_same) - all.begin() + 1);
  }
  // In a template, one label can have a value for each instance.
  std::string identity;
  for (const proto::Arm* arm : arms) {
    for (const proto::Span& label : arm->labels())
      absl::StrAppend(&identity, label.line(), ":", label.column(), " ");
  }
  if (std::ranges::any_of(arms, [](const proto::Arm* arm) { return arm->labels().empty(); }))
    identity += key;
  const proto::Span& first = span_of(*arms.front());
  return add(
      Outcome{id, std::move(key), &unit, std::move(arms), lineOf(unit, first), first.column()},
      std::move(identity));
}

EdgeOutcomes Decisions::outcomesOf(const Variant& variant, bool with_system) {
  EdgeOutcomes edges;
  edges.reserve(variant.counts.edges.size());
  const bool is_described =
      profile_.units[variant.unit].description->has_decisions() && !options_.as_branches;
  for (const proto::Block& block : profile_.graph(variant).blocks()) {
    for (const proto::Edge& edge : block.edges()) {
      edges.emplace_back();
      for (int i = 0; is_described && i < edge.outcomes_size(); ++i) {
        edges.back().push_back(
            {described(variant.unit, edge.outcomes(i)), edge.outcomes(i).withdraws()});
      }
    }
  }
  is_described ? dropIdleWithdrawals(edges) : addBranches(variant, edges);
  addThrows(variant, edges);
  if (with_system || options_.show_system) return edges;
  for (std::vector<EdgeOutcome>& edge : edges) {
    left_out_any_ |= 0 < std::erase_if(edge, [&](const EdgeOutcome& each) {
                       return decisionOf(each.id).in_system_header;
                     });
  }
  return edges;
}

// A call in a system header is told at the line of the user's that leads to it.
void Decisions::addThrows(const Variant& variant, EdgeOutcomes& edges) {
  const Unit& unit = profile_.units[variant.unit];
  size_t next = 0;
  for (const proto::Block& block : profile_.graph(variant).blocks()) {
    for (const proto::Edge& edge : block.edges()) {
      std::vector<EdgeOutcome>& outcomes = edges[next++];
      if (edge.kind() != proto::Edge::UNWIND) continue;
      const uint32_t call = outsideSystemHeaders(profile_, unit, block.branch());
      const DecisionId id = add(Decision{.kind = Decision::Kind::kCall,
                                         .function = unit.functions[variant.index],
                                         .at = unit.line(call)});
      outcomes.insert(outcomes.begin(), {add(Outcome{id, "threw"})});
    }
  }
}

// Where there are lines, a branch with none is the compiler's own.
void Decisions::addBranches(const Variant& variant, EdgeOutcomes& edges) {
  const Unit& unit = profile_.units[variant.unit];
  const FlowGraph flow = flowGraph(profile_, variant);
  const uint32_t branches = std::ranges::count_if(flow.blocks, &FlowBlock::branches);
  uint32_t first_edge = 0;
  uint32_t part = 0;
  for (const FlowBlock& block : flow.blocks) {
    const uint32_t first = std::exchange(first_edge, first_edge + block.edges.size());
    if (!block.branches() || (unit.description->has_lines() && !block.branch.known())) continue;
    const DecisionId id = add(Decision{.kind = Decision::Kind::kBranch,
                                       .function = unit.functions[variant.index],
                                       .at = block.branch,
                                       .column = block.branch_column,
                                       .part = block.branch.known() ? 0 : ++part,
                                       .parts = block.branch.known() ? 0 : branches});
    for (uint32_t i = 0; i < block.edges.size(); ++i) {
      const FlowEdge& edge = block.edges[i];
      const bool is_jump = edge.kind == FlowEdge::Kind::kJump;
      edges[first + i].push_back(
          {add(Outcome{.decision = id,
                       .key = is_jump ? absl::StrCat(rankOfJump(block, i) + 1) : edge.label(),
                       .at = edge.target,
                       .column = edge.target_column,
                       .is_jump = is_jump})});
    }
  }
}

DecisionId Decisions::loopAt(const Variant& variant, uint32_t head, uint32_t index,
                             uint32_t count) {
  const proto::Block& block = profile_.graph(variant).blocks(head);
  if (block.has_loop() && !options_.as_branches) return described(variant.unit, block.loop());
  const Unit& unit = profile_.units[variant.unit];
  const uint32_t location = firstLocationFrom(profile_, variant, head);
  const bool has_line = unit.line(location).known();
  return add(Decision{
      .kind = Decision::Kind::kLoop,
      .function = unit.functions[has_line ? locationAt(unit, location).function() : variant.index],
      .at = unit.line(location),
      .column = locationAt(unit, location).column(),
      .part = has_line ? 0 : index + 1,
      .parts = has_line ? 0 : count});
}

}  // namespace pathprof
