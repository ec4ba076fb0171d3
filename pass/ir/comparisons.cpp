#include "pass/ir/comparisons.h"

#include <random>

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>

#include "pass/ir/inlining.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr unsigned kDeepestComparison = 8;
constexpr unsigned kMostComparisonSteps = 32;
constexpr unsigned kWordBits = 64;

std::optional<Comparison::Place> placeOfInstruction(const Instruction& instruction) {
  const DILocation* at = locationOf(instruction);
  if (at == nullptr || at->getLine() == 0) return std::nullopt;
  return Comparison::Place{at->getScope()->getSubprogram(), at->getLine(), at->getColumn()};
}

bool isFlag(const Value& value) {
  const auto* load = dyn_cast<LoadInst>(&value);
  const MDNode* range = load != nullptr ? load->getMetadata(LLVMContext::MD_range) : nullptr;
  return range != nullptr && getConstantRangeFromMetadata(*range).getUnsignedMax().ule(1);
}

// What has no value, as a division by zero, is given one.
APInt calculate(unsigned opcode, const APInt& left, const APInt& right) {
  if (Instruction::isIntDivRem(opcode) && right.isZero()) return right;
  switch (opcode) {
    case Instruction::Add:
      return left + right;
    case Instruction::Sub:
      return left - right;
    case Instruction::Mul:
      return left * right;
    case Instruction::UDiv:
      return left.udiv(right);
    case Instruction::SDiv:
      return left.sdiv(right);
    case Instruction::URem:
      return left.urem(right);
    case Instruction::SRem:
      return left.srem(right);
    case Instruction::Shl:
      return left.shl(right);
    case Instruction::LShr:
      return left.lshr(right);
    case Instruction::AShr:
      return left.ashr(right);
    case Instruction::And:
      return left & right;
    case Instruction::Or:
      return left | right;
    default:
      return left ^ right;
  }
}

}  // namespace

bool Comparison::Input::isSameAs(const Input& other) const {
  return kind == other.kind && width == other.width &&
         ((value != nullptr && value == other.value) || (place && place == other.place));
}

unsigned Comparison::add(Step step) {
  steps_.push_back(std::move(step));
  return steps_.size() - 1;
}

unsigned Comparison::addInput(Value& value, unsigned kind, unsigned width) {
  // The optimiser gives the place of any other instruction to whatever it rewrites that as.
  const bool keeps_place = isa<LoadInst, CallBase, FCmpInst>(value) && !isa<IntrinsicInst>(value);
  const Input input = {&value,
                       keeps_place ? placeOfInstruction(cast<Instruction>(value)) : std::nullopt,
                       kind, width, isFlag(value)};
  const auto is_known = [&](const Input& each) { return each.value == &value; };
  const unsigned index = find_if(inputs_, is_known) - inputs_.begin();
  if (index == inputs_.size()) inputs_.push_back(input);
  return add({.opcode = Step::kInput, .width = width, .left = index});
}

std::optional<unsigned> Comparison::add(Value& value, unsigned depth) {
  const Type& type = *value.getType();
  const unsigned width = type.isIntegerTy() ? type.getIntegerBitWidth() : kWordBits;
  if (!type.isIntOrPtrTy() || width > kWordBits || depth > kDeepestComparison ||
      steps_.size() > kMostComparisonSteps) {
    return std::nullopt;
  }
  if (isa<ConstantInt, ConstantPointerNull>(value)) {
    const auto* number = dyn_cast<ConstantInt>(&value);
    return add({.opcode = Step::kConstant,
                .width = width,
                .constant = number != nullptr ? number->getValue() : APInt(width, 0)});
  }
  // Turning it round swaps ordered for unordered, and nothing else does.
  if (const auto* compare = dyn_cast<FCmpInst>(&value)) {
    const bool is_turned = CmpInst::isUnordered(compare->getPredicate());
    const unsigned asks = is_turned ? compare->getInversePredicate() : compare->getPredicate();
    const unsigned answer = addInput(value, Step::kInput + asks, width);
    const unsigned turn = add({.opcode = Step::kConstant, .width = 1, .constant = {1, is_turned}});
    return add({.opcode = Instruction::Xor, .width = width, .left = answer, .right = turn});
  }
  auto* instruction = dyn_cast<Instruction>(&value);
  if (!isa<BinaryOperator, ICmpInst, TruncInst, ZExtInst, SExtInst>(value)) {
    return addInput(value, instruction != nullptr ? instruction->getOpcode() : 0, width);
  }
  const std::optional<unsigned> left = add(*instruction->getOperand(0), depth + 1);
  const std::optional<unsigned> right =
      isa<CastInst>(value) ? left : add(*instruction->getOperand(1), depth + 1);
  if (!left || !right) return std::nullopt;
  Step step = {.opcode = instruction->getOpcode(), .width = width, .left = *left, .right = *right};
  if (const auto* compare = dyn_cast<ICmpInst>(&value)) step.predicate = compare->getPredicate();
  return add(std::move(step));
}

std::optional<Comparison> Comparison::of(Value& condition) {
  // A truncation tests the lowest bit.
  if (!isa<CmpInst, TruncInst>(condition) || !condition.getType()->isIntegerTy(1)) {
    return std::nullopt;
  }
  const std::optional<Place> place = placeOfInstruction(cast<Instruction>(condition));
  Comparison found;
  if (!place || !found.add(condition, 0)) return std::nullopt;
  found.place_ = *place;
  return found;
}

// Each constant and its neighbours, in each byte: a struct's fields can share one input.
void Comparison::addTurningPoints(SmallVectorImpl<uint64_t>& points) const {
  for (const Step& step : steps_) {
    if (step.opcode != Step::kConstant) continue;
    const uint64_t constant = step.constant.getSExtValue();
    for (const uint64_t near : {constant - 1, constant, constant + 1, -constant}) {
      for (unsigned shift = 0; shift < kWordBits; shift += 8) points.push_back(near << shift);
    }
  }
}

bool Comparison::holdsFor(ArrayRef<uint64_t> inputs) const {
  SmallVector<APInt, kMostComparisonSteps> values;
  const auto value_of = [&](const Step& step) -> APInt {
    switch (step.opcode) {
      case Step::kConstant:
        return step.constant;
      case Step::kInput:
        return APInt(kWordBits, inputs[step.left]).zextOrTrunc(step.width);
      case Instruction::ICmp:
        return {1, ICmpInst::compare(values[step.left], values[step.right], step.predicate)};
      case Instruction::Trunc:
      case Instruction::ZExt:
        return values[step.left].zextOrTrunc(step.width);
      case Instruction::SExt:
        return values[step.left].sext(step.width);
      default:
        return calculate(step.opcode, values[step.left], values[step.right]);
    }
  };
  for (const Step& step : steps_) values.push_back(value_of(step));
  return values.back().getBoolValue();
}

std::optional<bool> Comparison::agreesWith(const Comparison& original) const {
  SmallVector<unsigned> originals;
  for (const Input& input : inputs_) {
    const auto is_same = [&](const Input& each) { return input.isSameAs(each); };
    if (count_if(original.inputs_, is_same) != 1) return std::nullopt;
    originals.push_back(find_if(original.inputs_, is_same) - original.inputs_.begin());
  }
  SmallVector<uint64_t> points = {0, 1, UINT64_MAX};
  addTurningPoints(points);
  original.addTurningPoints(points);
  std::mt19937_64 random(points.size());

  // Every input at one point, then each at a point of its own, and then each anywhere.
  bool seen[2][2] = {};
  SmallVector<uint64_t> before(original.inputs_.size()), after(inputs_.size());
  for (size_t trial = 0; trial < 2 * points.size() + kWordBits; trial++) {
    for (size_t i = 0; i < before.size(); i++) {
      const uint64_t value = trial < points.size()       ? points[trial]
                             : trial < 2 * points.size() ? points[random() % points.size()]
                                                         : random();
      before[i] = original.inputs_[i].is_flag ? value & 1 : value;
    }
    for (size_t i = 0; i < after.size(); i++) after[i] = before[originals[i]];
    seen[original.holdsFor(before)][holdsFor(after)] = true;
  }
  const bool agrees = seen[0][0] && seen[1][1] && !seen[0][1] && !seen[1][0];
  const bool opposes = seen[0][1] && seen[1][0] && !seen[0][0] && !seen[1][1];
  return agrees || opposes ? std::optional(agrees) : std::nullopt;
}

}  // namespace pathprof
