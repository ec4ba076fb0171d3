// What the shape of clang's unoptimised code says about a branch.
#pragma once

#include <optional>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

#include "pass/ir/sources.h"

namespace pathprof {

// Whether it is a guard, a clean-up, a cast's test for null or the like.
bool isCompilersOwn(const llvm::Instruction& branch);

// `case 0 ... 99` has too many values to list, so the switch's default leads to a test for it.
// Returns its first value if the block is one.
const llvm::ConstantInt* wideCaseOf(const llvm::BasicBlock& block);

// Where the expression that gave the value is, or null.
const llvm::DILocation* locationOfValue(const llvm::Value& value);

// What it compares with zero, if it does. In C, `if (p)` is such a comparison.
const llvm::Value* comparedWithZero(const llvm::Value& value);

// Whether it is the value of a ?: operator, which has the location of that one's own condition.
bool isChosenValue(const llvm::Value& value);

// The successor whose code comes next in the source, if there is just one.
std::optional<unsigned> successorThatFollows(const llvm::BranchInst& branch);

// For each conditional branch, the successor that it takes if its condition holds as written.
// Within
// `!( ... )` it is the one for the condition negated.
llvm::DenseMap<const llvm::BranchInst*, unsigned> successorsWhenTrue(
    const llvm::Function& function, const llvm::DenseSet<const llvm::BranchInst*>& loop_tests);

// The last operand of && or ||, where the whole was computed as a value and then branched on.
struct LastOperand {
  struct ShortCut {
    llvm::BasicBlock* from;
    llvm::BasicBlock* to;
    bool holds;  // What the operand seems to have been, if this edge was taken instead.
  };

  const llvm::Value* value = nullptr;
  unsigned successor_when_true = 0;
  std::vector<ShortCut> short_cuts = {};  // None if the branch is not of that kind.
};

LastOperand lastOperandOf(Sources& sources, const llvm::BranchInst& branch);

}  // namespace pathprof
