#include "pass/ir/repetition.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace pathprof {

using namespace llvm;

DenseMap<const BasicBlock*, Pace> pacesOf(const Function& function) {
  DenseMap<const BasicBlock*, Pace> paces;
  const auto goes_on = [&](const BasicBlock* block) { return paces.lookup(block) != Pace::kLast; };
  for (auto last_first = scc_begin(&function); !last_first.isAtEnd(); ++last_first) {
    for (const BasicBlock* block : *last_first) {
      const bool is_last = !isa<ReturnInst>(block->back()) && none_of(successors(block), goes_on);
      paces[block] = last_first.hasCycle() ? Pace::kLoop : is_last ? Pace::kLast : Pace::kOnce;
    }
  }
  return paces;
}

}  // namespace pathprof
