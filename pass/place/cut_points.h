// Finds the calls at which a path can be cut short by exit, longjmp or an exception.
//
// A path is counted at its end, so one that is cut is not counted at all. The reader knows how many
// are missing. To say which blocks they ran, it needs to know where they can have stopped, and how
// often each of those calls was made. Mostly the program counts that already:
//
//     a direct call      by its site in the call tree, or by the entries of its callee
//     an indirect call   by the table of its targets
//
// So this only describes the calls, and adds no code. Where an increment before each call costs
// nothing that matters, the calls are counted too, and then every cut path is known.
#pragma once

#include <cstdint>

#include <llvm/ADT/MapVector.h>

#include "pass/ir/function_graph.h"
#include "pass/ir/unit.h"

namespace pathprof {

struct CountedCall {
  llvm::CallBase* instruction;
  proto::Call* described;
};

// By block. If any of a block's calls is counted, all are.
using CountedCalls = llvm::MapVector<uint32_t, llvm::SmallVector<CountedCall, 2>>;

class CutPointFinder {
 public:
  explicit CutPointFinder(Unit& unit);

  // Whether it can end the program, throw, jump away, or still be running at the end.
  bool mayNotComeBack(const llvm::Instruction& instruction) const;

  // Lists the graph's calls in its description, and returns those that must be counted.
  CountedCalls describe(FunctionGraph& graph);

  // After the last graph.
  void finish();

 private:
  void describeCallee(llvm::CallBase& call, proto::Call& described);

  Unit& unit_;

  // The functions that always come back: they have no loop, and call only their like.
  llvm::SmallPtrSet<const llvm::Function*, 32> prompt_;

  llvm::DenseMap<const llvm::Function*, unsigned> listed_calls_;  // By callee.
};

}  // namespace pathprof
