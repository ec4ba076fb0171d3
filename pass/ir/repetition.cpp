#include "pass/ir/repetition.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace pathprof {

using namespace llvm;

DenseMap<const BasicBlock*, Repetition> repetitionsOf(const Function& function) {
  DenseMap<const BasicBlock*, Repetition> repetitions;
  const auto goes_on = [&](const BasicBlock* block) {
    return repetitions.lookup(block) != Repetition::kDeadEnd;
  };
  for (auto last_first = scc_begin(&function); !last_first.isAtEnd(); ++last_first) {
    for (const BasicBlock* block : *last_first) {
      const bool is_dead_end =
          !isa<ReturnInst>(block->back()) && none_of(successors(block), goes_on);
      repetitions[block] = last_first.hasCycle() ? Repetition::kInLoop
                           : is_dead_end         ? Repetition::kDeadEnd
                                                 : Repetition::kAtMostOnce;
    }
  }
  return repetitions;
}

}  // namespace pathprof
