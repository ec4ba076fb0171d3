// A path is known by its decisions: which of them it made, and how. An edit moves lines, so
// the two builds' decisions are first aligned as diff aligns lines, by their columns and their
// distances from the function's head:
//
//   before   3:7  5:9       8:7          (line from the head : column)
//   after    3:7  5:9  6:5  9:7          6:5 is new, and 8:7 has become 9:7
//
// Decisions that only one build has are then left out, so a new check that always passes changes no
// path.
#include "tools/compare/path_match.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include <absl/container/flat_hash_map.h>

#include "proto/module.pb.h"
#include "tools/model/count_words.h"

namespace pathprof {
namespace {

// Past this many pairs of branches, only those that have not moved are aligned.
constexpr size_t kMaxAlignmentCells = size_t{1} << 22;

struct BranchSite {
  std::string file;  // Without its folder, and empty for the function's own.
  int64_t line = 0;
  uint32_t column = 0;
  uint32_t part = 0;
  Decision::Kind kind = Decision::Kind::kCondition;

  auto operator<=>(const BranchSite&) const = default;
};

// One build's side of a function.
struct SideOfMatch {
  PathModel& model;
  const Function& function;
  std::vector<SourceGraph> graphs = {};
  std::map<DecisionId, BranchSite> decisions = {};
  std::vector<BranchSite> sites = {};  // Sorted.
  std::vector<uint32_t> aligned = {};  // For each site, a number that both sides share, or kNone.

  bool hasLines() const { return function.definition.known(); }

  BranchSite siteOf(const Decision& decision) const {
    BranchSite site{"", decision.at.line, decision.column, decision.part, decision.kind};
    if (!decision.at.known()) {
      site.file = model.profile.functions[decision.function].symbol;
    } else if (decision.at.file != function.definition.file) {
      site.file = fileName(model.profile, decision.at.file);
    } else {
      site.line -= function.definition.line;
    }
    return site;
  }

  void findSites() {
    graphs.reserve(function.variants.size());
    for (const Variant& variant : function.variants) {
      for (const auto& edge :
           graphs.emplace_back(model.profile, model.decisions, variant).outcomes()) {
        for (const EdgeOutcome& each : edge) {
          const DecisionId id = model.decisions.outcome(each.id).decision;
          if (!decisions.contains(id))
            sites.push_back(decisions[id] = siteOf(model.decisions.decision(id)));
        }
      }
    }
    std::sort(sites.begin(), sites.end());
    sites.erase(std::unique(sites.begin(), sites.end()), sites.end());
    aligned.assign(sites.size(), kNone);
  }

  uint32_t alignedSite(DecisionId id) const {
    return aligned[std::lower_bound(sites.begin(), sites.end(), decisions.at(id)) - sites.begin()];
  }
};

// 0 if they cannot be one branch.
uint32_t likeness(const BranchSite& a, const BranchSite& b) {
  if (a.file != b.file || a.kind != b.kind || a.part != b.part) return 0;
  return (a.column == b.column ? 4 : 0) + (a.line == b.line ? 1 : 0);
}

void alignUnmoved(SideOfMatch& before, SideOfMatch& after) {
  for (uint32_t i = 0; i < before.sites.size(); ++i) {
    const auto found = std::lower_bound(after.sites.begin(), after.sites.end(), before.sites[i]);
    if (found == after.sites.end() || *found != before.sites[i]) continue;
    before.aligned[i] = after.aligned[found - after.sites.begin()] = i;
  }
}

// Finds the common subsequence with the greatest likeness.
void align(SideOfMatch& before, SideOfMatch& after) {
  const size_t rows = before.sites.size();
  const size_t columns = after.sites.size();
  if (before.sites == after.sites || rows * columns > kMaxAlignmentCells) {
    alignUnmoved(before, after);
    return;
  }
  std::vector<uint32_t> table((rows + 1) * (columns + 1));
  const auto best = [&](size_t i, size_t j) -> uint32_t& { return table[i * (columns + 1) + j]; };
  for (size_t i = rows; i-- > 0;) {
    for (size_t j = columns; j-- > 0;) {
      best(i, j) = std::max({best(i + 1, j), best(i, j + 1),
                             best(i + 1, j + 1) + likeness(before.sites[i], after.sites[j])});
    }
  }
  for (size_t i = 0, j = 0; i < rows && j < columns;) {
    const uint32_t score = likeness(before.sites[i], after.sites[j]);
    if (score > 0 && best(i, j) == best(i + 1, j + 1) + score) {
      before.aligned[i] = after.aligned[j] = i;
      ++i, ++j;
    } else if (best(i, j) == best(i + 1, j)) {
      ++i;
    } else {
      ++j;
    }
  }
}

// Gathers both builds' paths by their signatures. A signature has a code of a byte or two for each
// decision at an aligned branch, and the two builds share the codes.
class PathTally {
 public:
  explicit PathTally(std::vector<PathChange>& changes) : changes_(changes) {}

  // The error of a change's unscaled count.
  CountError errorOf(size_t change, bool is_old) const {
    const auto found = errors_.find({change, is_old});
    return found != errors_.end() ? found->second : CountError();
  }

  // Adds to the side's unscaled counts, and returns their total.
  Count add(const SideOfMatch& side, bool is_old) {
    codes_.clear();
    Count total;
    for (uint32_t i = 0; i < side.graphs.size(); ++i) {
      const Variant& variant = side.function.variants[i];
      for (const PathCount& path : variant.counts.paths) {
        side.graphs[i].decoder.decode(path.number, steps_);
        side.graphs[i].tell(steps_, told_);
        const auto [entry, is_new] = index_.try_emplace(signatureOf(side), changes_.size());
        if (is_new) changes_.push_back({.example = {is_old, i, path.number}, .count = {0, 0}});
        Change& count = changes_[entry->second].count;
        *(is_old ? count.before : count.after) += static_cast<double>(path.count);
        const Count runs = variant.counts.ofPath(path);
        if (runs.error > 0) errors_[{entry->second, is_old}] += runs.error;
        total += runs;
      }
    }
    // A loop that was not seen at all may still have had many of the runs.
    for (const Variant& variant : side.function.variants) {
      for (uint32_t i = 0; variant.counts.errors && i < variant.counts.blocks.size(); ++i) {
        total.error += {0, variant.counts.ofBlock(i).error.unseen};
      }
    }
    return total;
  }

 private:
  // kNone if its decision is not aligned.
  uint32_t codeOf(const SideOfMatch& side, OutcomeId id) {
    const auto [entry, is_new] = codes_.try_emplace(id, kNone);
    if (!is_new) return entry->second;
    const Outcome& outcome = side.model.decisions.outcome(id);
    const uint32_t site = side.alignedSite(outcome.decision);
    if (site == kNone) return kNone;
    return entry->second = code_of_.try_emplace({site, outcome.key}, code_of_.size()).first->second;
  }

  // Of `steps_`: how they begin and end, and then their codes as varints.
  const std::string& signatureOf(const SideOfMatch& side) {
    signature_ = {steps_.front().block == 0 ? 'e' : 'l', steps_.back().edge == kNone ? 'r' : 'l'};
    for (const Told& each : told_) {
      uint32_t code = codeOf(side, each.outcome);
      if (code == kNone) continue;
      for (; code >= 0x80; code >>= 7) signature_ += static_cast<char>(code | 0x80);
      signature_ += static_cast<char>(code);
    }
    return signature_;
  }

  std::vector<PathChange>& changes_;
  absl::flat_hash_map<std::pair<size_t, bool>, CountError> errors_;
  absl::flat_hash_map<std::pair<uint32_t, std::string>, uint32_t> code_of_;  // By site and outcome.
  absl::flat_hash_map<std::string, size_t> index_;  // In `changes_`, by signature.
  absl::flat_hash_map<OutcomeId, uint32_t> codes_;  // Of the side that is being added.
  std::vector<PathStep> steps_;                     // These three are kept for their capacity.
  std::vector<Told> told_;
  std::string signature_;
};

std::map<OutcomeId, OutcomeId> matchOutcomes(const SideOfMatch& older, const SideOfMatch& newer) {
  std::map<std::pair<uint32_t, std::string>, OutcomeId> by_site;
  for (const auto& [id, site] : newer.decisions) {
    for (const OutcomeId outcome : newer.model.decisions.decision(id).outcomes) {
      by_site[{newer.alignedSite(id), newer.model.decisions.outcome(outcome).key}] = outcome;
    }
  }
  std::map<OutcomeId, OutcomeId> matched;
  for (const auto& [id, site] : older.decisions) {
    if (older.alignedSite(id) == kNone) continue;
    for (const OutcomeId outcome : older.model.decisions.decision(id).outcomes) {
      const auto found =
          by_site.find({older.alignedSite(id), older.model.decisions.outcome(outcome).key});
      if (found != by_site.end()) matched[outcome] = found->second;
    }
  }
  return matched;
}

// Gives a change its shares and errors, and then scales its counts.
void finishChange(const Comparison& scales, Count old_runs, Count old_total, Count new_runs,
                  Count new_total, PathChange& path) {
  if (old_runs.value == 0) old_runs.error.unseen = old_total.error.unseen;
  if (new_runs.value == 0) new_runs.error.unseen = new_total.error.unseen;
  path.share_before = *path.count.before / old_total.value;
  path.share_after = *path.count.after / new_total.value;
  path.share_noise = scales.noise.errors * std::hypot(errorOfShare(old_runs, old_total),
                                                      errorOfShare(new_runs, new_total));
  Change& count = path.count;
  *count.before *= scales.scale_before;
  *count.after *= scales.scale_after;
  count.error =
      std::hypot(old_runs.error * scales.scale_before, new_runs.error * scales.scale_after);
  count.noise = scales.noise.errors * count.error;
  count.certainty = combine(old_total.certainty, new_total.certainty);
  count.exact = count.certainty == Certainty::kExact;
}

bool ranPaths(const Function& function) {
  return std::ranges::any_of(function.variants,
                             [](const Variant& variant) { return !variant.counts.paths.empty(); });
}

}  // namespace

void comparePaths(PathModels& models, const Comparison& scales, FunctionChange& change) {
  if (change.before == kNone || change.after == kNone) return;
  SideOfMatch older{models.before, models.before.profile.functions[change.before]};
  SideOfMatch newer{models.after, models.after.profile.functions[change.after]};
  if (!ranPaths(older.function) || !ranPaths(newer.function)) return;
  older.findSites();
  newer.findSites();
  if (!(older.hasLines() && newer.hasLines()) && older.sites != newer.sites) return;
  align(older, newer);

  // The newer goes first, so that it gives the examples.
  PathTally tally(change.paths);
  const Count new_total = tally.add(newer, /*is_old=*/false);
  const Count old_total = tally.add(older, /*is_old=*/true);
  if (old_total.value == 0 || new_total.value == 0) return change.paths.clear();
  if (change.paths.back().example.is_old) change.newer_outcomes = matchOutcomes(older, newer);
  double moved = 0;
  for (size_t i = 0; i < change.paths.size(); ++i) {
    PathChange& path = change.paths[i];
    const auto runs = [&](double count, bool is_old) {
      return Count{wholeNumber(count), Certainty::kEstimate, tally.errorOf(i, is_old)};
    };
    finishChange(scales, runs(*path.count.before, true), old_total, runs(*path.count.after, false),
                 new_total, path);
    moved += path.shareBeyondNoise();
  }
  change.path_shift = moved / 2;
  std::ranges::sort(change.paths, {}, [](const PathChange& path) {
    return std::tuple(-path.shareBeyondNoise(), -path.share_after, path.example);
  });
}

}  // namespace pathprof
