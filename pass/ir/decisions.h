// The decisions of the source, and the outcomes that each edge of the IR stands for.
//
// A branch's outcomes are metadata, so they go with it when it is inlined or cloned, and no
// optimisation looks at them. Nor does any keep them right: see pass/decide/follow.h.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ValueHandle.h>

#include "pass/graph/outcomes.h"
#include "pass/ir/comparisons.h"
#include "pass/source/tokens.h"
#include "proto/module.pb.h"

namespace pathprof {

class Unit;

// These three are as in proto/module.proto. Only those that some graph uses are described.
struct Span {
  const llvm::DIFile* file = nullptr;
  Position begin = {};
  Position end = {};
  bool is_default = false;  // It is the label `default`.
};

struct SourceArm {
  std::vector<Span> labels = {};
  Span code = {};
  std::vector<int64_t> cases = {};
  bool is_default = false;
};

struct SourceDecision {
  proto::Decision::Kind kind = proto::Decision::CONDITION;
  Span text = {};
  uint32_t part = 0;
  uint32_t parts = 0;
  std::vector<SourceArm> arms = {};
  uint32_t function = 0;
};

class Decisions {
 public:
  DecisionTable& table() { return table_; }

  uint32_t add(llvm::Function& owner, SourceDecision decision);

  // Finds their functions' entries, which do not exist when they are added.
  void findOwners(const Unit& unit);

  // By successor. Empty for a branch that says nothing.
  std::vector<Outcomes> outcomesOf(const llvm::Instruction& branch) const;
  void setOutcomes(llvm::Instruction& branch, std::vector<Outcomes> outcomes);

  // Changes whenever the branch's outcomes are set. Null if it has none.
  static const llvm::MDNode* markOf(const llvm::Instruction& branch);

  void describe(Unit& unit, const Outcomes& outcomes, proto::Edge& edge);
  uint32_t indexInDescription(Unit& unit, uint32_t decision);

  // The front end's `condition` is true when the decision takes `arm`.
  void noteCondition(llvm::Value& condition, uint32_t decision, uint32_t arm);

  // Copies those conditions, once their variables are out of memory and before they are rewritten.
  void copyConditions();

  // The outcome that a select's condition stands for when it is true, if that is known.
  std::optional<proto::Outcome> describeCondition(Unit& unit, llvm::Value& condition);

  // After every graph is described. It removes the marks.
  void finish(Unit& unit);

 private:
  // Passes that follow no outcomes may drop some cases of a switch, so those are kept by value.
  struct Marked {
    std::vector<Outcomes> outcomes;
    std::vector<const llvm::ConstantInt*> cases;
  };

  struct NotedCondition {
    llvm::WeakVH value;
    llvm::CmpInst::Predicate predicate;
    Outcome outcome;
  };

  bool describe(Unit& unit, const Outcome& outcome, proto::Outcome& described);

  DecisionTable table_;
  llvm::DenseMap<uint32_t, SourceDecision> sources_;  // The optimiser's own have none.
  std::vector<std::pair<llvm::WeakVH, uint32_t>> owners_;
  std::vector<Marked> marked_;
  std::vector<NotedCondition> noted_;
  std::multimap<Comparison::Place, std::pair<Comparison, Outcome>> conditions_;
  llvm::DenseMap<uint32_t, uint32_t> described_;
  llvm::DenseSet<uint32_t> on_edges_;  // By their indices in the description.
};

}  // namespace pathprof
