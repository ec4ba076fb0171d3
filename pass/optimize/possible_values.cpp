#include "pass/optimize/possible_values.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/ConstantFold.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace pathprof {

using namespace llvm;

namespace {

// This also ends the walk round a loop.
constexpr unsigned kMostSteps = 96;

using Choices = SmallSetVector<Constant*, 8>;

class Finder {
 public:
  explicit Finder(size_t most) : most_(most) {}

  bool addAll(Value* value, Choices& choices) {
    if (++steps_ > kMostSteps) return false;
    const auto add_all = [&](Value* other) { return addAll(other, choices); };
    if (auto* constant = dyn_cast<Constant>(value)) return add(constant, choices);
    if (value->getType()->isIntegerTy(1)) {
      return add(ConstantInt::getFalse(value->getType()), choices) &&
             add(ConstantInt::getTrue(value->getType()), choices);
    }
    if (auto* phi = dyn_cast<PHINode>(value)) return all_of(phi->incoming_values(), add_all);
    if (auto* select = dyn_cast<SelectInst>(value)) {
      return add_all(select->getTrueValue()) && add_all(select->getFalseValue());
    }
    return isa<ZExtInst, SExtInst, BinaryOperator>(value) &&
           addResults(cast<Instruction>(*value), choices);
  }

 private:
  bool add(Constant* choice, Choices& choices) const {
    choices.insert(choice);
    return isa_and_nonnull<ConstantInt>(choice) && choices.size() <= most_;
  }

  bool addResults(const Instruction& operation, Choices& choices) {
    const unsigned opcode = operation.getOpcode();
    Choices lefts, rights;
    if (!addAll(operation.getOperand(0), lefts)) return false;
    if (operation.isCast()) {
      return all_of(lefts, [&](Constant* left) {
        return add(ConstantFoldCastInstruction(opcode, left, operation.getType()), choices);
      });
    }
    return addAll(operation.getOperand(1), rights) && all_of(lefts, [&](Constant* left) {
             return all_of(rights, [&](Constant* right) {
               return add(ConstantFoldBinaryInstruction(opcode, left, right), choices);
             });
           });
  }

  const size_t most_;
  unsigned steps_ = 0;
};

}  // namespace

std::vector<uint64_t> choicesOf(Value* value, size_t most) {
  Choices choices;
  if (!Finder(most).addAll(value, choices)) return {};
  std::vector<uint64_t> values;
  for (const Constant* choice : choices)
    values.push_back(cast<ConstantInt>(choice)->getZExtValue());
  sort(values);
  return values;
}

}  // namespace pathprof
