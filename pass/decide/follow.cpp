// Passes invert conditions, and merge, thread and delete blocks, and no mark on a branch can follow
// that without changing what they do. But a block that survives keeps its identity, and control
// arrives at its start just when it did before. So an edge from A to B now stands for the ways from
// A to B in the old graph, and pass/graph/outcomes.h says what those have in common.
//
// Such a way runs through deleted blocks, and may run through a surviving one whose branch was
// copied into A. To allow for a way that cannot be taken makes an edge say less, but nothing false.
#include "pass/decide/follow.h"

#include <map>
#include <tuple>

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

namespace pathprof {

using namespace llvm;

namespace {

constexpr int kMostSurvivorsPassed = 2;

// Calls `visit(from, to, value)` for each edge that gives the phi, or a phi behind it, a constant.
template <typename Visit>
void forEachConstantInto(const Value& value, int depth, const Visit& visit) {
  const auto* phi = dyn_cast<PHINode>(&value);
  for (unsigned i = 0; phi != nullptr && depth > 0 && i < phi->getNumIncomingValues(); i++) {
    if (const auto* constant = dyn_cast<ConstantInt>(phi->getIncomingValue(i))) {
      visit(phi->getIncomingBlock(i), phi->getParent(), constant->isOne());
    } else if (phi->getIncomingValue(i)->hasOneUse()) {
      forEachConstantInto(*phi->getIncomingValue(i), depth - 1, visit);
    }
  }
}

bool isCheapToCopy(const BasicBlock& block) {
  return all_of(block, [](const Instruction& each) {
    const auto* intrinsic = dyn_cast<IntrinsicInst>(&each);
    return !each.mayHaveSideEffects() ||
           (intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic());
  });
}

Outcomes sharedBy(const Outcomes& a, const Outcomes& b) {
  Outcomes shared;
  copy_if(a, std::back_inserter(shared),
          [&](const Outcome& each) { return is_contained(b, each); });
  return shared;
}

}  // namespace

// Explains the branch of one surviving block, and those of any new blocks behind it.
class GraphBefore::Explainer {
 public:
  using Survivors = DenseMap<const BasicBlock*, uint32_t>;

  Explainer(GraphBefore& before, const Survivors& survivors, uint32_t root)
      : nodes_(before.nodes_), decisions_(*before.decisions_), survivors_(survivors), root_(root) {}

  void run() {
    BasicBlock& block = *cast<BasicBlock>(nodes_[root_].block);
    if (succ_empty(&block)) exits_.insert(leaving(block.back().getOpcode()));
    findExits(block);
    buildRegion(/*through_any=*/has_twin_exits_);
    if (!has_twin_exits_ && exit_nodes_.size() < exits_.size()) buildRegion(/*through_any=*/true);
    outcomes_ = collapse(region_, decisions_.table());
    if (!succ_empty(&block)) return mark(block, {});
    for (const Outcome& lost : outcomesAt(exits_.front())) decisions_.table().lose(lost);
  }

 private:
  // An exit is a surviving block's node, or stands for leaving the function in some way. A pass
  // can give all of a function's returns one new block.
  uint32_t leaving(unsigned opcode) const { return nodes_.size() + opcode; }

  std::optional<uint32_t> exitAt(const BasicBlock& block) const {
    if (const auto found = survivors_.find(&block); found != survivors_.end()) return found->second;
    return succ_empty(&block) ? std::optional(leaving(block.back().getOpcode())) : std::nullopt;
  }

  void findExits(const BasicBlock& root) {
    SmallSetVector<const BasicBlock*, 4> blocks;
    blocks.insert(&root);
    for (size_t next = 0; next < blocks.size(); next++) {
      const BasicBlock* block = blocks[next];
      for (const BasicBlock* to :
           SmallSetVector<const BasicBlock*, 4>(succ_begin(block), succ_end(block))) {
        if (const std::optional<uint32_t> exit = exitAt(*to)) {
          has_twin_exits_ |= !exits_.insert(*exit);
        } else {
          blocks.insert(to);
        }
      }
    }
  }

  struct Visit {
    uint32_t node;
    Foregone foregone;
    int survivors_passed;
  };

  void buildRegion(bool through_any) {
    region_.nodes.assign(1, {});
    exit_nodes_.clear();
    std::vector<std::pair<uint32_t, Visit>> pending = {{0, {root_, {}, 0}}};
    std::map<std::tuple<uint32_t, uint32_t, uint32_t>, uint32_t> visited;
    for (size_t next = 0; next < pending.size(); next++) {
      const auto [index, visit] = pending[next];
      const Node& node = nodes_[visit.node];
      if (node.edges.empty()) linkToExit(index, leaving(node.opcode), {});
      for (const auto& [number, edge] : enumerate(node.edges)) {
        const bool is_settled = visit.foregone.node == visit.node;
        if (is_settled && visit.foregone.edge != number) continue;
        if (linkToExit(index, edge.to, edge.outcomes)) continue;
        Visit on = {edge.to, is_settled ? Foregone() : visit.foregone, visit.survivors_passed};
        if (edge.foregone.node != UINT32_MAX) on.foregone = edge.foregone;
        if (const auto* survivor = cast_or_null<BasicBlock>(nodes_[edge.to].block)) {
          const bool may_be_copied =
              through_any || on.foregone.node == edge.to || isCheapToCopy(*survivor);
          if (edge.to == root_ || !may_be_copied || ++on.survivors_passed > kMostSurvivorsPassed) {
            continue;
          }
        }
        const auto [place, added] = visited.try_emplace(
            {on.node, on.foregone.node, on.foregone.edge}, region_.nodes.size());
        if (added) {
          region_.nodes.emplace_back();
          pending.emplace_back(place->second, on);
        }
        region_.nodes[index].edges.push_back({place->second, edge.outcomes});
      }
    }
  }

  bool linkToExit(uint32_t from, uint32_t exit, const Outcomes& outcomes) {
    if (!exits_.contains(exit)) return false;
    const auto [place, added] = exit_nodes_.try_emplace(exit, region_.nodes.size());
    if (added) region_.nodes.push_back({.is_exit = true});
    region_.nodes[from].edges.push_back({place->second, outcomes});
    return true;
  }

  Outcomes outcomesAt(uint32_t exit) const {
    const auto found = exit_nodes_.find(exit);
    return found != exit_nodes_.end() ? outcomes_[found->second].value_or(Outcomes()) : Outcomes();
  }

  // What is sure on arriving at a block: for a new one, what is sure at all the exits behind it.
  Outcomes outcomesInto(const BasicBlock& block) {
    if (const std::optional<uint32_t> exit = exitAt(block)) return outcomesAt(*exit);
    if (const auto [place, added] = into_new_.try_emplace(&block); !added) return place->second;
    Outcomes sure = outcomesInto(**succ_begin(&block));
    for (const BasicBlock* to : successors(&block)) sure = sharedBy(sure, outcomesInto(*to));
    return into_new_[&block] = sure;
  }

  void mark(BasicBlock& block, const Outcomes& told) {
    std::vector<Outcomes> by_successor;
    for (BasicBlock* to : successors(&block)) {
      Outcomes& outcomes = by_successor.emplace_back(outcomesInto(*to));
      if (!exitAt(*to) && marked_.insert(to).second) mark(*to, outcomes);
      erase_if(outcomes, [&](const Outcome& each) { return is_contained(told, each); });
    }
    decisions_.setOutcomes(block.back(), std::move(by_successor));
  }

  const std::vector<Node>& nodes_;
  Decisions& decisions_;
  const Survivors& survivors_;
  const uint32_t root_;
  SmallSetVector<uint32_t, 4> exits_;
  bool has_twin_exits_ = false;  // A new block leads to one as well, so some code was copied.
  Region region_;
  DenseMap<uint32_t, uint32_t> exit_nodes_;  // In the region.
  std::vector<std::optional<Outcomes>> outcomes_;
  DenseMap<const BasicBlock*, Outcomes> into_new_;
  SmallPtrSet<const BasicBlock*, 4> marked_;
};

GraphBefore::GraphBefore(Decisions& decisions, Function& function) : decisions_(&decisions) {
  if (none_of(function, [](const BasicBlock& block) { return Decisions::markOf(block.back()); })) {
    return;
  }
  DenseMap<const BasicBlock*, uint32_t> indices;
  nodes_.reserve(function.size());
  for (BasicBlock& block : function) {
    indices[&block] = nodes_.size();
    nodes_.push_back({&block, Decisions::markOf(block.back()), block.back().getOpcode()});
  }
  for (const auto& [node, block] : zip(nodes_, function)) {
    for (const BasicBlock* to : successors(&block)) node.edges.push_back({indices[to]});
    std::vector<Outcomes> outcomes = decisions.outcomesOf(block.back());
    for (size_t i = 0; i < outcomes.size(); i++) node.edges[i].outcomes = std::move(outcomes[i]);
  }
  for (const BasicBlock& block : function) {
    const auto* branch = dyn_cast<BranchInst>(&block.back());
    if (branch == nullptr || branch->isUnconditional()) continue;
    const auto settle = [&](const BasicBlock* from, const BasicBlock* to, bool value) {
      for (Edge& edge : nodes_[indices[from]].edges) {
        if (edge.to == indices[to]) edge.foregone = {indices[&block], value ? 0U : 1U};
      }
    };
    forEachConstantInto(*branch->getCondition(), /*depth=*/4, settle);
  }
}

void GraphBefore::carryOver() {
  Explainer::Survivors survivors;
  for (const auto& [index, node] : enumerate(nodes_)) {
    if (node.block != nullptr) survivors[cast<BasicBlock>(node.block)] = index;
  }
  for (const auto& [index, node] : enumerate(nodes_)) {
    const auto* block = cast_or_null<BasicBlock>(node.block);
    if (block == nullptr || block->getParent() == nullptr) continue;
    const auto is_same = [&](const BasicBlock* to, const Edge& edge) {
      return nodes_[edge.to].block == to;
    };
    // A switch can keep its successors and change its values.
    if (isa<SwitchInst>(block->back()) || Decisions::markOf(block->back()) != node.mark ||
        !std::ranges::equal(SmallVector<const BasicBlock*, 2>(successors(block)), node.edges,
                            is_same)) {
      Explainer(*this, survivors, index).run();
    }
  }
}

PreservedAnalyses FollowDecisions::run(Function& function, FunctionAnalysisManager& analyses) {
  GraphBefore before(*decisions_, function);
  PreservedAnalyses preserved = passes_.run(function, analyses);
  if (!preserved.areAllPreserved()) before.carryOver();
  return preserved;
}

}  // namespace pathprof
