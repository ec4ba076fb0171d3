// `for (i = 0; i < 3; i++)` runs its head four times for three trips, so the edge on which its test
// fails is marked. But the optimiser may know that the first test passes, as in `while (!done)`,
// and go straight to the body. The test is then at the bottom, and each run of the head is a trip.
// That shows on the back edge, which no longer ends with the source's own way back.
#include "pass/place/loops.h"

#include <llvm/IR/IntrinsicInst.h>

#include "pass/ir/inlining.h"
#include "pass/ir/llvm_versions.h"

namespace pathprof {

using namespace llvm;

namespace {

bool hasNoCode(const BasicBlock& block) {
  return all_of(block, [](const Instruction& each) {
    return isa<BranchInst, PHINode>(each) || isPgoSite(each) || each.isDebugOrPseudoInst();
  });
}

class LoopDescriber {
 public:
  LoopDescriber(Unit& unit, FunctionGraph& graph, const LoopInfo& loops, const Loop& loop)
      : unit_(unit), graph_(graph), flow_(graph.flow()), loops_(loops), loop_(loop) {}

  GraphLoop describe(uint32_t head) {
    result_.head = result_.anchor = head;
    for (const uint32_t edge : flow_.blocks[head].in) {
      contains(flow_.edges[edge].from) ? takeBackEdge(edge) : result_.entrances.push_back(edge);
    }
    for (const BasicBlock* each : loop_.blocks()) {
      const std::optional<uint32_t> block = graph_.indexOf(*each);
      if (!block) continue;
      for (const uint32_t edge : flow_.blocks[*block].out) {
        if (!contains(flow_.edges[edge].to)) result_.exits.push_back(edge);
        if (loops_.getLoopFor(each) == &loop_) takeOwnEdge(edge);
      }
    }
    if (name_) graph_.described(head).set_loop(unit_.decisions().indexInDescription(unit_, *name_));
    graph_.described(head).set_hides_test(hidesTest());
    for (const uint32_t edge : result_.failed_tests) {
      graph_.describedEdge(edge).set_fails_loop_test(true);
    }
    return result_;
  }

 private:
  bool contains(uint32_t block) const { return loop_.contains(&graph_.block(block)); }

  bool is(const Outcome& outcome, DecisionTable::Kind kind) const {
    return unit_.decisions().table()[outcome.decision].kind == kind;
  }

  // The test may have been merged with a `break` that follows it, or the loop's marks lost.
  bool hidesTest() const {
    if (!name_)
      return loop_.isLoopExiting(loop_.getHeader()) && !loop_.isLoopLatch(loop_.getHeader());
    if (tests_at_bottom_ || !unit_.decisions().table()[*name_].partial) return false;
    const auto is_merged = [&](const Outcome& each) {
      return is(each, DecisionTable::Kind::kAllOf);
    };
    return result_.failed_tests.empty() || any_of(result_.exits, [&](uint32_t edge) {
             return !is_contained(result_.failed_tests, edge) &&
                    any_of(graph_.outcomesOn(edge), is_merged);
           });
  }

  // clang's PGO splits a critical edge, and its outcomes stay on the first half.
  void takeBackEdge(uint32_t edge) {
    const FlowGraph::Block& source = flow_.blocks[flow_.edges[edge].from];
    if (graph_.outcomesOn(edge).empty() && source.in.size() == 1 && source.out.size() == 1 &&
        hasNoCode(graph_.block(flow_.edges[edge].from))) {
      edge = source.in[0];
    }
    const Outcomes& outcomes = graph_.outcomesOn(edge);
    const auto repeats = [&](const Outcome& each) {
      return is(each, DecisionTable::Kind::kLoop) && each.arm == Outcome::kYes;
    };
    const auto last = std::find_if(outcomes.rbegin(), outcomes.rend(), repeats);
    if (last == outcomes.rend()) return;
    name_ = last->decision;
    tests_at_bottom_ |= last != outcomes.rbegin();
  }

  void takeOwnEdge(uint32_t edge) {
    const uint32_t from = flow_.edges[edge].from;
    for (const Outcome& outcome : graph_.outcomesOn(edge)) {
      if (is(outcome, DecisionTable::Kind::kManyWay) && flow_.blocks[from].out.size() > widest_) {
        widest_ = flow_.blocks[from].out.size();
        result_.anchor = from;
      }
      if (!is(outcome, DecisionTable::Kind::kLoop) || outcome.arm != Outcome::kNo) continue;
      if (!name_) name_ = outcome.decision;
      if (outcome.decision == name_ && !tests_at_bottom_) result_.failed_tests.push_back(edge);
    }
  }

  Unit& unit_;
  FunctionGraph& graph_;
  const FlowGraph& flow_;
  const LoopInfo& loops_;
  const Loop& loop_;
  GraphLoop result_;
  std::optional<uint32_t> name_;
  bool tests_at_bottom_ = false;
  size_t widest_ = 1;
};

}  // namespace

std::vector<GraphLoop> describeLoops(Unit& unit, FunctionGraph& graph, const LoopInfo& loops) {
  std::vector<GraphLoop> detailed;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const BasicBlock& head = *loop->getHeader();
    const std::optional<uint32_t> index = graph.indexOf(head);
    if (!index) continue;
    GraphLoop described = LoopDescriber(unit, graph, loops, *loop).describe(*index);
    // What a loop has counted so far would be stale where control restarts.
    if (!graph.hasRestarts() && unit.wantsDetail(*head.getParent(), locationOf(head.back()))) {
      detailed.push_back(std::move(described));
    }
  }
  return detailed;
}

}  // namespace pathprof
