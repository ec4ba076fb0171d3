// Knows a comparison again after optimisation, and whether it has been turned round.
//
// The optimiser makes a select of a branch such as `if (flags & 1) size = large`, and then no edge
// has that decision's outcomes. The comparison keeps its location, but may now ask the opposite. So
// it is held against the front end's. To be taken for the same or the opposite, its operands must
// be plainly the same: one expression of constants, arguments, and the loads and calls at given
// places in the source.
#pragma once

#include <optional>
#include <tuple>

#include <llvm/ADT/APInt.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstrTypes.h>

namespace pathprof {

class Comparison {
 public:
  using Place = std::tuple<const llvm::DISubprogram*, unsigned, unsigned>;

  // None unless it compares integers or pointers, and has a line.
  static std::optional<Comparison> of(const llvm::Value& condition);

  Place place() const { return place_; }

  // True if the two always agree, and false if they never do.
  std::optional<bool> agreesWith(const Comparison& other) const;

 private:
  Place place_;
  llvm::CmpInst::Predicate predicate_ = llvm::CmpInst::ICMP_NE;
  size_t left_ = 0;  // Hashes of the operands.
  std::optional<size_t> right_;
  llvm::APInt constant_;  // If there is no `right_`.
};

}  // namespace pathprof
