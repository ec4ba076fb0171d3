// Knows a comparison again after optimisation, and whether it has been turned round.
//
// The optimiser makes a select of a branch such as `if (r.flags & 1) size = large`, and then no
// edge has that decision's outcomes. The comparison keeps its location, but may now ask the
// opposite, or be narrowed, or be joined with another. There are too many such forms to list. So
// its arithmetic is copied before and after, down to its *inputs* (arguments, loads, calls and
// phis), and the two copies are run on the values at which either could change its answer.
#pragma once

#include <optional>
#include <tuple>

#include <llvm/ADT/APInt.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/ValueHandle.h>

namespace pathprof {

class Comparison {
 public:
  using Place = std::tuple<const llvm::DISubprogram*, unsigned, unsigned>;

  // None unless it is a short expression that compares numbers or pointers, and has a line.
  static std::optional<Comparison> of(llvm::Value& condition);

  Place place() const { return place_; }

  // True if the two always agree, and false if they never do.
  std::optional<bool> agreesWith(const Comparison& original) const;

 private:
  struct Input {
    llvm::WeakVH value;
    std::optional<Place> place;  // By which an inlined copy of a load or a call is known.
    unsigned kind;               // Its opcode, or what a comparison of floating point asks.
    unsigned width;
    bool is_flag;  // It is only ever 0 or 1.

    bool isSameAs(const Input& other) const;
  };

  // Its operands are earlier steps.
  struct Step {
    enum : unsigned { kConstant = llvm::Instruction::OtherOpsEnd, kInput };

    unsigned opcode;
    unsigned width;
    unsigned left = 0;  // Or which input it is.
    unsigned right = 0;
    llvm::CmpInst::Predicate predicate = llvm::CmpInst::BAD_ICMP_PREDICATE;
    llvm::APInt constant = llvm::APInt();
  };

  // These return the index of the step that gives the value.
  std::optional<unsigned> add(llvm::Value& value, unsigned depth);
  unsigned add(Step step);
  unsigned addInput(llvm::Value& value, unsigned kind, unsigned width);

  void addTurningPoints(llvm::SmallVectorImpl<uint64_t>& points) const;
  bool holdsFor(llvm::ArrayRef<uint64_t> inputs) const;

  Place place_;
  llvm::SmallVector<Input, 1> inputs_;
  llvm::SmallVector<Step, 3> steps_;
};

}  // namespace pathprof
