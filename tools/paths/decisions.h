// The decisions of the program's source. Each is here once, however many units and inlined copies
// have it.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <tuple>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "tools/model/flow_graph.h"

namespace pathprof {

namespace proto {
class Arm;
class Decision;
class Outcome;
}  // namespace proto

using DecisionId = uint32_t;
using OutcomeId = uint32_t;

struct Decision {
  enum class Kind : uint8_t {
    kCondition,
    kSwitch,
    kRange,
    kMerged,  // The optimiser made one branch of its `operands`.
    kLoop,    // Only the name of a loop.
    kBranch,  // Of format 1.0, which has only where a branch is and where it leads.
    kCall,    // Its one outcome is that the call threw.
  };

  Kind kind = Kind::kCondition;
  FunctionId function = kNone;  // Whose source it is in.
  SourceLine at = {};
  uint32_t column = 0;
  uint32_t part = 0;  // As in proto/module.proto, like the next two.
  uint32_t parts = 0;
  bool partial = false;
  bool in_system_header = false;
  std::vector<OutcomeId> outcomes = {};  // If it has two ways, yes and then no.

  // It holds if all of these came about, or with `is_any` if not all did.
  std::vector<OutcomeId> operands = {};
  bool is_any = false;

  const Unit* unit = nullptr;
  const proto::Decision* described = nullptr;
};

struct Outcome {
  DecisionId decision = kNone;
  std::string key;  // What tells it from its decision's others, in another build too.

  // For a switch: one of these arms was taken.
  const Unit* unit = nullptr;
  std::vector<const proto::Arm*> arms = {};

  // Where the source has its label or, in format 1.0, the code that it leads to.
  SourceLine at = {};
  uint32_t column = 0;
  bool is_jump = false;  // Its key is only its rank among its branch's targets.
};

struct EdgeOutcome {
  OutcomeId id = kNone;
  bool withdraws = false;  // As in proto/module.proto.
};

struct DecisionOptions {
  bool show_system = false;  // Keep the decisions in system headers.
  bool as_branches = false;  // Take every unit as format 1.0 has it, to compare with such a one.
};

class Decisions {
 public:
  Decisions(const Profile& profile, DecisionOptions options);

  const Decision& decision(DecisionId id) const { return decisions_[id]; }
  const Outcome& outcome(OutcomeId id) const { return outcomes_[id]; }
  const Decision& decisionOf(OutcomeId id) const { return decision(outcome(id).decision); }
  bool showsSystem() const { return options_.show_system; }

  bool hasLeftOutAny() const { return left_out_any_; }  // Of those that `outcomesOf` has met.

  // By edge, in the order of GraphCounts::edges.
  std::vector<std::vector<EdgeOutcome>> outcomesOf(const Variant& variant,
                                                   bool with_system = false);

  // An outcome that no edge has, such as a select's.
  OutcomeId described(uint32_t unit, const proto::Outcome& outcome);

  // The name of the loop at `head`, which is the graph's `index`th of `count`.
  DecisionId loopAt(const Variant& variant, uint32_t head, uint32_t index, uint32_t count);

 private:
  using Key = std::tuple<Decision::Kind, FunctionId, SourceLine, uint32_t, uint32_t, uint32_t,
                         uint32_t, std::vector<OutcomeId>>;

  DecisionId add(Decision decision);
  OutcomeId add(Outcome outcome, std::string identity = "");  // By default that is its key.
  DecisionId described(uint32_t unit, uint32_t index);
  OutcomeId armsOf(const Unit& unit, DecisionId id, std::vector<const proto::Arm*> arms);
  void takeOperands(uint32_t unit, Decision& merged);
  void addThrows(const Variant& variant, std::vector<std::vector<EdgeOutcome>>& edges);
  void addBranches(const Variant& variant, std::vector<std::vector<EdgeOutcome>>& edges);

  const Profile& profile_;
  DecisionOptions options_;
  bool left_out_any_ = false;
  std::deque<Decision> decisions_;
  std::deque<Outcome> outcomes_;
  absl::flat_hash_map<Key, DecisionId> by_key_;
  absl::flat_hash_map<std::pair<DecisionId, std::string>, OutcomeId> outcomes_by_key_;
  std::vector<std::vector<DecisionId>> by_unit_;
};

}  // namespace pathprof
