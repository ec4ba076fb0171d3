#include "tools/paths/correlations.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/model/count_words.h"

namespace pathprof {
namespace {

constexpr size_t kMostDecisions = 32;  // The work for a path is quadratic in this.
constexpr size_t kMostPaths = 5000;
constexpr double kLeastDifference = 0.25;
constexpr double kMostChance = 0.001;
constexpr uint64_t kLeastTimes = 5;

using Pair = std::pair<uint32_t, uint32_t>;
using Table = std::map<Pair, uint64_t>;  // By the outcomes of two decisions.

// The decisions that most often left their usual way.
absl::flat_hash_set<DecisionId> mostVaried(const Decisions& decisions,
                                           std::span<const SourcePath> paths) {
  absl::flat_hash_map<DecisionId, absl::flat_hash_map<OutcomeId, double>> ways;
  for (const SourcePath& path : paths) {
    for (const Told& told : path.told) {
      ways[decisions.outcome(told.outcome).decision][told.outcome] += path.count;
    }
  }
  std::vector<std::pair<double, DecisionId>> varied;
  for (const auto& [decision, counts] : ways) {
    double total = 0;
    double usual = 0;
    for (const auto& [outcome, count] : counts) {
      total += count;
      usual = std::max(usual, count);
    }
    if (counts.size() > 1) varied.emplace_back(total - usual, decision);
  }
  std::ranges::sort(varied, std::greater());
  varied.resize(std::min(varied.size(), kMostDecisions));
  absl::flat_hash_set<DecisionId> chosen;
  for (const auto& [count, decision] : varied) chosen.insert(decision);
  return chosen;
}

// Two decisions that one branch makes, or that lie in one macro, are one seen from two sides. And
// of a decision that a path makes twice, only the first time counts.
std::map<Pair, Table> tablesOf(const Decisions& decisions, std::span<const SourcePath> paths) {
  const absl::flat_hash_set<DecisionId> chosen = mostVaried(decisions, paths);
  std::map<Pair, Table> tables;
  std::set<Pair> inseparable;
  std::vector<std::pair<DecisionId, Told>> earlier;
  for (const SourcePath& path : chosen.size() > 1 ? paths : paths.first(0)) {
    earlier.clear();
    for (const Told& second : path.told) {
      const DecisionId id = decisions.outcome(second.outcome).decision;
      const auto is_same = [&](const auto& each) { return each.first == id; };
      if (!chosen.contains(id) || std::ranges::any_of(earlier, is_same)) continue;
      const Decision& later = decisions.decision(id);
      for (const auto& [first_id, first] : earlier) {
        addTo(tables[{first_id, id}][{first.outcome, second.outcome}], path.count);
        const Decision& sooner = decisions.decision(first_id);
        const bool in_one_macro = sooner.at.known() && sooner.at == later.at &&
                                  sooner.column == later.column && later.part == 0;
        if (first.block == second.block || in_one_macro) inseparable.emplace(first_id, id);
      }
      earlier.emplace_back(id, second);
    }
  }
  for (const Pair& pair : inseparable) tables.erase(pair);
  return tables;
}

double differenceOf(const Correlation& pair) {
  if (pair.without_first == 0) return 0;
  return fraction(pair.both, pair.with_first) - fraction(pair.second_alone, pair.without_first);
}

auto rankOf(const Correlation& pair) {
  return std::tuple(~pair.saving(), -differenceOf(pair), ~pair.both, pair.function, pair.first,
                    pair.second);
}

// As Correlation::runs_per_sighting: the variance of a count over its size.
double runsPerSighting(std::span<const SourcePath> paths) {
  double variance = 0;
  double runs = 0;
  double unseen = 0;
  bool is_estimate = false;
  for (const SourcePath& path : paths) {
    variance += double{path.error.deviation} * path.error.deviation;
    unseen = std::max<double>(unseen, path.error.unseen);
    runs += path.count;
    is_estimate |= path.runs().estimated();
  }
  return is_estimate ? std::max(1.0, fraction(variance + unseen * unseen, runs)) : 0;
}

std::optional<Correlation> strongestOf(const Table& table, double runs_per_sighting) {
  absl::flat_hash_map<OutcomeId, uint64_t> rows;
  absl::flat_hash_map<OutcomeId, uint64_t> columns;
  uint64_t total = 0;
  for (const auto& [outcomes, count] : table) {
    addTo(rows[outcomes.first], count);
    addTo(columns[outcomes.second], count);
    addTo(total, count);
  }
  std::optional<Correlation> best;
  for (const auto& [outcomes, count] : table) {
    const Correlation pair{.first = outcomes.first,
                           .second = outcomes.second,
                           .with_first = rows[outcomes.first],
                           .both = count,
                           .without_first = total - rows[outcomes.first],
                           .second_alone = columns[outcomes.second] - count,
                           .runs_per_sighting = runs_per_sighting};
    if (std::min(count, pair.without_first) < kLeastTimes * std::max(1.0, runs_per_sighting) ||
        differenceOf(pair) < kLeastDifference || pair.chance() > kMostChance)
      continue;
    // A table of two by two has each finding twice, and the rarer cause is the one worth telling.
    const auto order = [](const Correlation& each) {
      return std::pair(~each.saving(), each.with_first);
    };
    if (!best || order(pair) < order(*best)) best = pair;
  }
  return best;
}

void keepFirst(std::vector<Correlation>& pairs, size_t limit) {
  std::ranges::sort(pairs, {}, rankOf);
  pairs.resize(std::min(pairs.size(), limit));
}

long double logChoose(long double n, long double k) {
  int sign = 0;
  return lgammal_r(n + 1, &sign) - lgammal_r(k + 1, &sign) - lgammal_r(n - k + 1, &sign);
}

}  // namespace

uint64_t Correlation::saving() const {
  const auto wrong = [](uint64_t taken, uint64_t all) {
    return std::min(taken, excess(all, taken));
  };
  return excess(wrong(saturatingAdd(both, second_alone), saturatingAdd(with_first, without_first)),
                wrong(both, with_first) + wrong(second_alone, without_first));
}

// The tail of the hypergeometric distribution, whose terms soon stop mattering.
double Correlation::chance() const {
  constexpr int kMostTerms = 10000;
  const auto sightings = [&](long double runs) {
    return std::round(runs / std::max(1.0, runs_per_sighting));
  };
  const long double with = sightings(with_first);
  const long double without = sightings(without_first);
  long double here = sightings(both);
  long double there = sightings(second_alone);
  long double term = std::exp(logChoose(with, here) + logChoose(without, there) -
                              logChoose(with + without, here + there));
  long double sum = 0;
  for (int i = 0; i < kMostTerms && term > sum * 1e-12L; ++i, ++here, --there) {
    sum += term;
    term *= (with - here) * there / ((here + 1) * (without - there + 1));
  }
  return std::min<double>(sum, 1);
}

std::vector<Correlation> correlationsIn(const Decisions& decisions,
                                        std::span<const SourcePath> paths, size_t limit) {
  std::vector<Correlation> found;
  const double runs_per_sighting = runsPerSighting(paths);
  for (const auto& [pair, table] :
       tablesOf(decisions, paths.first(std::min(paths.size(), kMostPaths)))) {
    if (const std::optional<Correlation> strongest = strongestOf(table, runs_per_sighting))
      found.push_back(*strongest);
  }
  keepFirst(found, limit);
  return found;
}

// No saving is more than the runs of a function's paths other than its commonest.
std::vector<Correlation> strongestCorrelations(PathModel& model, size_t limit,
                                               const FunctionFilter& keep) {
  std::vector<std::pair<uint64_t, FunctionId>> functions;
  for (FunctionId id = 0; id < model.profile.functions.size(); ++id) {
    uint64_t runs = 0;
    uint64_t commonest = 0;
    for (const Variant& variant : model.profile.functions[id].variants) {
      for (const PathCount& path : variant.counts.paths) {
        addTo(runs, path.count);
        commonest = std::max(commonest, path.count);
      }
    }
    if (runs > commonest && keep(id)) functions.emplace_back(runs - commonest, id);
  }
  std::ranges::sort(functions, std::greater());
  std::vector<Correlation> best;
  for (const auto& [most, id] : functions) {
    if (best.size() == limit && (limit == 0 || most < best.back().saving())) break;
    for (Correlation& pair : correlationsIn(model.decisions, pathsOf(model, id).paths, limit)) {
      pair.function = id;
      best.push_back(pair);
    }
    keepFirst(best, limit);
  }
  return best;
}

std::string describe(PathModel& model, const Correlation& pair, FileId home) {
  const auto clause = [&](OutcomeId outcome) {
    const DecisionId id = model.decisions.outcome(outcome).decision;
    const std::string question = model.wording.question(id);
    const std::string place = model.wording.place(id, home);
    const std::string subject = question.empty() ? place
                                : place.empty()  ? question
                                                 : absl::StrCat("`", question, "` (", place, ")");
    const std::string answer = model.wording.answer(outcome);
    return absl::StrCat(subject, answer == "yes"  ? " holds"
                                 : answer == "no" ? " fails"
                                                  : " goes `" + answer + "`");
  };
  const auto times = [&](uint64_t part, uint64_t whole) {
    if (pair.runs_per_sighting > 0) {
      const double error = 100 * std::sqrt(fraction(pair.runs_per_sighting, whole));
      return absl::StrCat("~", roundToError(100 * fraction(part, whole), error), "% of the time");
    }
    return absl::StrCat(withCommas(part), " of ", counted(whole, "time"), " (",
                        formatPercent(fraction(part, whole)), ")");
  };
  return absl::StrCat("When ", clause(pair.first), ", ", clause(pair.second), " ",
                      times(pair.both, pair.with_first), "; otherwise ",
                      times(pair.second_alone, pair.without_first), ".");
}

}  // namespace pathprof
