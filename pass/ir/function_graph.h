// A function's control flow, as a plain graph and as its description.
#pragma once

#include <cstdint>
#include <vector>

#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/IR/PassManager.h>

#include "pass/graph/flow_graph.h"
#include "pass/ir/unit.h"

namespace pathprof {

class FunctionGraph {
 public:
  // Splits the function's blocks where control can restart, and describes the result.
  FunctionGraph(Unit& unit, llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

  const FlowGraph& flow() const { return flow_; }
  proto::Graph& description() { return description_; }
  proto::Block& described(uint32_t block) { return *description_.mutable_blocks(block); }
  proto::Edge& describedEdge(uint32_t edge) { return *described_edges_[edge]; }

  const Outcomes& outcomesOn(uint32_t edge) const { return outcomes_[edge]; }

  llvm::BasicBlock& block(uint32_t index) const { return *blocks_[index]; }
  std::optional<uint32_t> indexOf(const llvm::BasicBlock& block) const;
  bool hasRestarts() const { return !restarts_.empty(); }

  // As Call.position.
  uint32_t positionOf(const llvm::Instruction& call) const { return positions_.lookup(&call); }

  // Where to count a block that leaves the function. That is before a call that does not come back
  // or should stay a jump.
  llvm::Instruction* placeAtExit(uint32_t block) const;

  // Where to count an edge, which must carry code. It may add a block that is not in the graph.
  llvm::Instruction* placeOn(uint32_t edge);

 private:
  void splitAtRestarts(llvm::Function& function);
  void addEdges(uint32_t from, uint64_t frequency, const llvm::BranchProbabilityInfo& odds);
  void describeLines(uint32_t block, bool unwinds);
  void describeCallSites(uint32_t block);

  Unit& unit_;
  proto::Graph& description_;
  FlowGraph flow_;
  std::vector<llvm::BasicBlock*> blocks_;
  std::vector<proto::Edge*> described_edges_;
  std::vector<Outcomes> outcomes_;
  llvm::DenseMap<uint32_t, llvm::Instruction*> places_on_edges_;
  llvm::DenseMap<const llvm::BasicBlock*, uint32_t> indices_;
  llvm::DenseMap<const llvm::Instruction*, uint32_t> positions_;

  // For each block that restarts, the instruction before which its edge is counted.
  llvm::DenseMap<const llvm::BasicBlock*, llvm::Instruction*> restarts_;
};

}  // namespace pathprof
