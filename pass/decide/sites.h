// Finds where in the source each of the front end's branches is.
#pragma once

#include <optional>
#include <vector>

#include "pass/decide/branch_shapes.h"
#include "pass/source/phrases.h"

namespace pathprof {

// A branch that the compiler did not make for itself, or a select, which makes no decision but can
// be the last to use a condition.
struct BranchSite {
  llvm::Instruction* instruction = nullptr;
  const llvm::DILocation* at = nullptr;
  std::optional<SourceToken> token = std::nullopt;
  LastOperand operand = {};
  std::optional<Condition> condition = std::nullopt;
  std::optional<Phrase> macro = std::nullopt;  // If the token may be one.
  size_t whole = 0;  // The site that decides its condition: itself, or a later one of its macro.
};

// In the order of their blocks.
std::vector<BranchSite> findBranchSites(Sources& sources, llvm::Function& function);

// All of a function's computed gotos share one branch, which is named by the first of them.
const llvm::DILocation* locationOfBranch(const llvm::Instruction& branch);

}  // namespace pathprof
