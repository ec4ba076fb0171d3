// Notices a pre-inlined copy of a substantial function that is optimised away, probes and all.
// Nothing is then left to count its entries by, so the function's count is marked as partial.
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
