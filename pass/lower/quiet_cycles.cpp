#include "pass/lower/quiet_cycles.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/CFG.h>

namespace pathprof {

using namespace llvm;

// A search in depth: an edge to a block that is still on its stack closes a cycle.
std::vector<const BasicBlock*> blocksOnQuietCycles(
    const Function& function, const SmallPtrSetImpl<const BasicBlock*>& eventful) {
  std::vector<const BasicBlock*> found;
  DenseMap<const BasicBlock*, bool> is_on_stack;
  std::vector<std::pair<const BasicBlock*, const_succ_iterator>> stack;
  const auto visit = [&](const BasicBlock* block) {
    if (eventful.contains(block) || !is_on_stack.try_emplace(block, true).second) return;
    stack.emplace_back(block, succ_begin(block));
  };
  for (const BasicBlock& start : function) {
    for (visit(&start); !stack.empty();) {
      auto& [block, edge] = stack.back();
      if (edge == succ_end(block)) {
        is_on_stack[block] = false;
        stack.pop_back();
      } else if (const BasicBlock* next = *edge++; is_on_stack.lookup(next)) {
        auto on_cycle = stack.rbegin();
        while (on_cycle->first != next && succ_size(on_cycle->first) == 1) ++on_cycle;
        found.push_back(on_cycle->first);
      } else {
        visit(next);
      }
    }
  }
  return found;
}

}  // namespace pathprof
