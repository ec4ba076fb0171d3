// Keeps the outcomes of a function's edges right while passes change its graph.
#pragma once

#include <utility>
#include <vector>

#include <llvm/IR/PassManager.h>
#include <llvm/IR/ValueHandle.h>

#include "pass/ir/decisions.h"

namespace pathprof {

// A function's graph as it was.
class GraphBefore {
 public:
  GraphBefore(Decisions& decisions, llvm::Function& function);

  // Gives each edge that the function has now the outcomes of the ways that it stands for.
  void carryOver();

 private:
  class Explainer;

  // Having come this way, the branch of the block `node` is bound to take its edge `edge`.
  struct Foregone {
    uint32_t node = UINT32_MAX;
    uint32_t edge = 0;
  };

  struct Edge {
    uint32_t to = 0;
    Outcomes outcomes = {};
    Foregone foregone = {};
  };

  struct Node {
    llvm::WeakVH block;  // Null once it is deleted.
    const llvm::MDNode* mark = nullptr;
    unsigned opcode = 0;  // Of its last instruction.
    std::vector<Edge> edges = {};
  };

  Decisions* decisions_;
  std::vector<Node> nodes_;  // None if no edge had an outcome.
};

// Runs `passes`, and carries the outcomes over. It can tell most where they include at most one
// SimplifyCFG, at their start.
class FollowDecisions : public llvm::PassInfoMixin<FollowDecisions> {
 public:
  template <typename... Passes>
  explicit FollowDecisions(Decisions& decisions, Passes... passes) : decisions_(&decisions) {
    (passes_.addPass(std::move(passes)), ...);
  }

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

 private:
  Decisions* decisions_;
  llvm::FunctionPassManager passes_;
};

}  // namespace pathprof
