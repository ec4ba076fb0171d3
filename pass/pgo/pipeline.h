// Replays what clang does before its own PGO counts, and reads off what that would count.
//
// clang keys a profile by a hash of each function's graph after a pre-inliner that only PGO builds
// run. Counting anywhere else would give a profile that matches few functions.
#pragma once

#include <llvm/Passes/PassBuilder.h>

#include "pass/ir/unit.h"

namespace pathprof {

class PgoPipeline {
 public:
  PgoPipeline(llvm::PassBuilder& builder, llvm::OptimizationLevel level,
              llvm::ModuleAnalysisManager& analyses)
      : builder_(builder), level_(level), analyses_(analyses) {}

  void setPhase(llvm::ThinOrFullLTOPhase phase) { phase_ = phase; }

  // The module-wide clean-up that every optimised build runs at this point.
  void simplify(Unit& unit);

  // Marks the small functions that it inlines as partly counted.
  void preinline(Unit& unit);

  // Leaves llvm.instrprof intrinsics where clang would count.
  void addClangsCounters(llvm::Module& module);

 private:
  llvm::PassBuilder& builder_;
  llvm::OptimizationLevel level_;
  llvm::ThinOrFullLTOPhase phase_ = llvm::ThinOrFullLTOPhase::None;
  llvm::ModuleAnalysisManager& analyses_;
};

}  // namespace pathprof
