// How often each decision went each way.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "tools/paths/path_model.h"

namespace pathprof {

struct DecisionCounts {
  struct Arm {
    OutcomeId outcome = kNone;
    uint64_t count = 0;
    CountError error = {};
  };

  DecisionId decision = kNone;
  Count count;            // A lower bound if some copies of it have no branch of their own.
  std::vector<Arm> arms;  // The commonest first, with those that were never taken.

  std::span<const Arm> taken() const;
  Count countOf(Arm arm) const;                // Marked only if it is an estimate.
  std::string describeShareOf(Arm arm) const;  // "75.0%", with a mark if it is not exact.
};

// "n > 0: yes, 75.0%; no, 25.0%".
std::string describe(PathModel& model, const DecisionCounts& counts, size_t most_arms);

// Sums the edges of some functions' graphs.
class BranchTally {
 public:
  explicit BranchTally(PathModel& model, bool with_system = false)
      : model_(model), with_system_(with_system) {}

  // With `keep`, only the decisions in the source of the functions for which it holds.
  void add(FunctionId id, const FunctionFilter& keep = nullptr);
  void add(const BranchTally& other);

  DecisionCounts of(DecisionId id) const;

  // The same, for only how often an outcome came about among those of its decision.
  double shareOf(OutcomeId id) const;
  std::string describeShareOf(OutcomeId id) const;  // Empty for a call that threw.

  // At most `limit` of them, in order: those that come about least often, and so say most.
  std::vector<OutcomeId> mostTelling(std::span<const OutcomeId> outcomes, size_t limit) const;

  // Those that were made, most often first. That a call threw is no decision.
  std::vector<DecisionCounts> all() const;

 private:
  struct Sum {
    Count told;
    uint64_t withdrawn = 0;

    Count count() const { return {excess(told.value, withdrawn), told.certainty, told.error}; }
  };

  PathModel& model_;
  bool with_system_;  // Whether or not the model shows them.
  absl::flat_hash_map<OutcomeId, Sum> outcomes_;
  absl::flat_hash_map<DecisionId, Sum> decisions_;
};

}  // namespace pathprof
