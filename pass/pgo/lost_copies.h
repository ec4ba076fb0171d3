// Notices calls that can no longer be counted.
//
// The pre-inliner may inline a substantial function, and its clean-up then delete the whole copy,
// probes and all, as when a loop's result is unused. The call was made in the source, but nothing
// is left to count it by. So the copies are listed before and after each clean-up, and the count of
// a function that lost one is marked as partial.
#pragma once

#include <utility>

#include <llvm/IR/PassManager.h>

#include "pass/ir/unit.h"

namespace pathprof {

// Runs `passes`, and looks for such copies.
class NoteLostCopies : public llvm::PassInfoMixin<NoteLostCopies> {
 public:
  NoteLostCopies(Unit& unit, llvm::FunctionPassManager passes)
      : unit_(&unit), passes_(std::move(passes)) {}

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

 private:
  Unit* unit_;
  llvm::FunctionPassManager passes_;
};

}  // namespace pathprof
