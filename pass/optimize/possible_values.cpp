#include "pass/optimize/possible_values.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/ConstantFold.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace pathprof {

using namespace llvm;

namespace {

// A value that depends on itself would be followed for ever. This limit ends that walk too.
constexpr unsigned kMostSteps = 96;

using Constants = SmallSetVector<Constant*, 8>;

class ValueFinder {
 public:
  explicit ValueFinder(size_t most) : most_(most) {}

  bool addAll(Value* value, Constants& found) {
    if (++steps_ > kMostSteps) return false;
    const auto add_all = [&](Value* other) { return addAll(other, found); };
    if (auto* constant = dyn_cast<Constant>(value)) return add(constant, found);
    if (value->getType()->isIntegerTy(1)) {
      return add(ConstantInt::getFalse(value->getType()), found) &&
             add(ConstantInt::getTrue(value->getType()), found);
    }
    if (auto* phi = dyn_cast<PHINode>(value)) return all_of(phi->incoming_values(), add_all);
    if (auto* select = dyn_cast<SelectInst>(value)) {
      return add_all(select->getTrueValue()) && add_all(select->getFalseValue());
    }
    return isa<ZExtInst, SExtInst, BinaryOperator>(value) &&
           addResults(cast<Instruction>(*value), found);
  }

 private:
  bool add(Constant* constant, Constants& found) const {
    found.insert(constant);
    return isa_and_nonnull<ConstantInt>(constant) && found.size() <= most_;
  }

  bool addResults(const Instruction& operation, Constants& found) {
    const unsigned opcode = operation.getOpcode();
    Constants lefts, rights;
    if (!addAll(operation.getOperand(0), lefts)) return false;
    if (operation.isCast()) {
      return all_of(lefts, [&](Constant* left) {
        return add(ConstantFoldCastInstruction(opcode, left, operation.getType()), found);
      });
    }
    return addAll(operation.getOperand(1), rights) && all_of(lefts, [&](Constant* left) {
             return all_of(rights, [&](Constant* right) {
               return add(ConstantFoldBinaryInstruction(opcode, left, right), found);
             });
           });
  }

  const size_t most_;
  unsigned steps_ = 0;
};

}  // namespace

std::vector<uint64_t> possibleValuesOf(Value* value, size_t most) {
  Constants found;
  if (!ValueFinder(most).addAll(value, found)) return {};
  std::vector<uint64_t> values;
  for (const Constant* constant : found)
    values.push_back(cast<ConstantInt>(constant)->getZExtValue());
  sort(values);
  return values;
}

}  // namespace pathprof
