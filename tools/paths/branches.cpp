#include "tools/paths/branches.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include <absl/strings/str_cat.h>

#include "tools/model/count_words.h"

namespace pathprof {

std::span<const DecisionCounts::Arm> DecisionCounts::taken() const {
  return std::span(arms).first(std::ranges::count_if(arms, &Arm::count));
}

std::string DecisionCounts::describeShareOf(Arm arm) const {
  return formatShare(countOf(arm), count);
}

Count DecisionCounts::countOf(Arm arm) const {
  return {arm.count, count.estimated() ? Certainty::kEstimate : Certainty::kExact, arm.error};
}

std::string describe(PathModel& model, const DecisionCounts& counts, size_t most_arms) {
  const Decision& decision = model.decisions.decision(counts.decision);
  const std::span<const DecisionCounts::Arm> taken = counts.taken();
  std::string text = decision.kind == Decision::Kind::kBranch
                         ? ""
                         : model.wording.subject(counts.decision, decision.at.file) + ": ";
  for (size_t i = 0; i < std::min(taken.size(), most_arms); ++i) {
    absl::StrAppend(&text, i > 0 ? "; " : "", model.wording.answer(taken[i].outcome), ", ",
                    counts.describeShareOf(taken[i]));
  }
  if (taken.size() > most_arms) absl::StrAppend(&text, "; and ", taken.size() - most_arms, " more");
  return text;
}

void BranchTally::add(FunctionId id, const FunctionFilter& keep) {
  for (const Variant& variant : model_.profile.functions[id].variants) {
    if (!variant.ran()) continue;
    const auto edges = model_.decisions.outcomesOf(variant, with_system_);
    for (uint32_t edge = 0; edge < edges.size(); ++edge) {
      const Count count = variant.counts.ofEdge(edge);
      for (const auto [outcome, withdraws] : edges[edge]) {
        const DecisionId decision = model_.decisions.outcome(outcome).decision;
        if (keep && !keep(model_.decisions.decision(decision).function)) continue;
        for (Sum* sum : {&outcomes_[outcome], &decisions_[decision]}) {
          sum->told += withdraws ? Count{0, count.certainty} : count;
          if (withdraws) addTo(sum->withdrawn, count.value);
        }
      }
    }
  }
}

void BranchTally::add(const BranchTally& other) {
  const auto add_all = [](auto& sums, const auto& more) {
    for (const auto& [id, sum] : more) {
      sums[id].told += sum.told;
      addTo(sums[id].withdrawn, sum.withdrawn);
    }
  };
  add_all(outcomes_, other.outcomes_);
  add_all(decisions_, other.decisions_);
}

DecisionCounts BranchTally::of(DecisionId id) const {
  const Decision& decision = model_.decisions.decision(id);
  DecisionCounts counts{id, {}, {}};
  if (const auto found = decisions_.find(id); found != decisions_.end()) {
    counts.count = found->second.count();
  }
  if (decision.partial) counts.count += {0, Certainty::kLowerBound};

  // An arm of a switch that is on no edge may share one with others, and so has no count.
  for (const OutcomeId outcome : decision.outcomes) {
    const auto found = outcomes_.find(outcome);
    if (found == outcomes_.end() && decision.kind == Decision::Kind::kSwitch) continue;
    const Count count = found != outcomes_.end() ? found->second.count() : Count();
    counts.arms.push_back({outcome, count.value, count.error});
  }
  std::ranges::sort(counts.arms, {},
                    [](DecisionCounts::Arm arm) { return std::pair(~arm.count, arm.outcome); });
  return counts;
}

double BranchTally::shareOf(OutcomeId id) const {
  const auto found = outcomes_.find(id);
  if (found == outcomes_.end()) return 0;
  return fraction(found->second.count().value,
                  decisions_.at(model_.decisions.outcome(id).decision).count().value);
}

std::string BranchTally::describeShareOf(OutcomeId id) const {
  const Decision& decision = model_.decisions.decisionOf(id);
  const auto found = decisions_.find(model_.decisions.outcome(id).decision);
  if (found == decisions_.end() || decision.kind == Decision::Kind::kCall) return "";
  Count whole = found->second.count();
  if (decision.partial) whole += {0, Certainty::kLowerBound};
  const auto part = outcomes_.find(id);
  return formatShare(part != outcomes_.end() ? part->second.count() : Count(), whole);
}

std::vector<OutcomeId> BranchTally::mostTelling(std::span<const OutcomeId> outcomes,
                                                size_t limit) const {
  std::vector<size_t> places(outcomes.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::sort(places, {}, [&](size_t i) {
    const bool threw = model_.decisions.decisionOf(outcomes[i]).kind == Decision::Kind::kCall;
    return std::pair(threw ? 0 : shareOf(outcomes[i]), i);
  });
  places.resize(std::min(places.size(), limit));
  std::ranges::sort(places);
  std::vector<OutcomeId> chosen(places.size());
  std::ranges::transform(places, chosen.begin(), [&](size_t i) { return outcomes[i]; });
  return chosen;
}

std::vector<DecisionCounts> BranchTally::all() const {
  std::vector<DecisionCounts> made;
  for (const auto& [id, sum] : decisions_) {
    const bool is_call = model_.decisions.decision(id).kind == Decision::Kind::kCall;
    if (sum.count().value > 0 && !is_call) made.push_back(of(id));
  }
  std::ranges::sort(made, {}, [&](const DecisionCounts& counts) {
    const Decision& decision = model_.decisions.decision(counts.decision);
    return std::tuple(~counts.count.value, decision.at, decision.column, decision.function,
                      decision.part, counts.decision);
  });
  return made;
}

}  // namespace pathprof
