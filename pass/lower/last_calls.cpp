#include "pass/lower/last_calls.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include "pass/ir/edges.h"

namespace pathprof {

using namespace llvm;

namespace {

// With more places than this, the code goes before the returns, to keep the function small.
constexpr size_t kMaxPlaces = 6;

using Blocks = df_iterator_default_set<BasicBlock*, 16>;

template <typename Graph>
void addReachable(const Graph& start, Blocks& found) {
  for ([[maybe_unused]] BasicBlock* block : depth_first_ext(start, found)) {
  }
}

class LastCalls {
 public:
  LastCalls(Function& function, ArrayRef<Instruction*> calls) : function_(function) {
    for (BasicBlock& block : function) {
      if (!isa<ReturnInst>(block.back()) || block.getTerminatingMustTailCall() != nullptr) continue;
      returns_.push_back(&block.back());
      addReachable(Inverse(&block), returning_);
    }
    for (Instruction* call : calls) {
      if (returning_.contains(call->getParent())) last_in_[call->getParent()] = call;
    }
    for (const auto& [block, call] : last_in_) {
      addReachable(Inverse(block), before_a_call_);
      addReachable(block, after_a_call_);
    }
  }

  std::vector<Instruction*> run() {
    erase_if(returns_,
             [&](Instruction* exit) { return !after_a_call_.contains(exit->getParent()); });
    if (!canAvoidCalls()) return returns_;
    std::vector<Instruction*> places;
    std::vector<std::pair<BasicBlock*, BasicBlock*>> edges;
    for (BasicBlock& block : function_) {
      if (!before_a_call_.contains(&block) || !after_a_call_.contains(&block)) continue;
      const auto calls_again = [&](BasicBlock* next) { return before_a_call_.contains(next); };
      if (none_of(successors(&block), calls_again) && !last_in_[&block]->isTerminator()) {
        places.push_back(last_in_[&block]->getNextNode());
        continue;
      }
      for (BasicBlock* next : SetVector<BasicBlock*>(succ_begin(&block), succ_end(&block))) {
        if (calls_again(next) || !returning_.contains(next)) continue;
        if (!carriesCode(block, *next)) return returns_;
        edges.emplace_back(&block, next);
      }
    }
    if (places.size() + edges.size() > kMaxPlaces) return returns_;
    for (const auto& [from, to] : edges) places.push_back(placeOnEdge(*from, *to));
    return places;
  }

 private:
  bool canAvoidCalls() const {
    Blocks seen;
    for (const auto& [block, call] : last_in_) seen.insert(block);
    return any_of(depth_first_ext(&function_, seen),
                  [](const BasicBlock* block) { return isa<ReturnInst>(block->back()); });
  }

  Function& function_;
  std::vector<Instruction*> returns_;
  MapVector<BasicBlock*, Instruction*> last_in_;
  Blocks returning_;  // A return can be reached from these.
  Blocks before_a_call_;
  Blocks after_a_call_;
};

}  // namespace

std::vector<Instruction*> placesAfterLastCalls(Function& function, ArrayRef<Instruction*> calls) {
  return LastCalls(function, calls).run();
}

}  // namespace pathprof
