#include "pass/ir/comparisons.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>

#include "pass/ir/inlining.h"

namespace pathprof {

using namespace llvm;

namespace {

std::optional<Comparison::Place> placeOfInstruction(const Instruction& instruction) {
  const DILocation* at = locationOf(instruction);
  if (at == nullptr || at->getLine() == 0) return std::nullopt;
  return Comparison::Place{at->getScope()->getSubprogram(), at->getLine(), at->getColumn()};
}

// The front end keeps each variable in memory. Returns the one value that it ever has, or null.
const Value* onlyValueOf(const AllocaInst& variable) {
  const Value* stored = nullptr;
  for (const User* user : variable.users()) {
    const auto* store = dyn_cast<StoreInst>(user);
    if (store != nullptr && stored == nullptr && store->getPointerOperand() == &variable) {
      stored = store->getValueOperand();
    } else if (!isa<LoadInst>(user) && !cast<Instruction>(user)->isLifetimeStartOrEnd()) {
      return nullptr;
    }
  }
  return stored;
}

// Looks through such variables and, if asked, through widening.
const Value* originOf(const Value* value, bool skips_widening = false) {
  constexpr int kMostSteps = 8;
  for (int step = 0; step < kMostSteps; step++) {
    const auto* load = dyn_cast<LoadInst>(value);
    const auto* variable =
        load != nullptr ? dyn_cast<AllocaInst>(load->getPointerOperand()) : nullptr;
    const Value* stored = variable != nullptr ? onlyValueOf(*variable) : nullptr;
    if (stored != nullptr && stored->getType() == value->getType()) {
      value = stored;
    } else if (skips_widening && isa<ZExtInst, SExtInst>(value)) {
      value = cast<Instruction>(value)->getOperand(0);
    } else {
      break;
    }
  }
  return value;
}

// A hash of the expression. Arithmetic is known by its operands and never by its place, because
// the optimiser gives that to whatever it rewrites the instruction as.
std::optional<size_t> identify(const Value* value, int depth = 4) {
  value = originOf(value);
  if (isa<ConstantInt>(value) || isa<GlobalValue>(value)) return hash_value(value);
  if (const auto* argument = dyn_cast<Argument>(value)) {
    return hash_combine(argument->getParent()->getSubprogram(), argument->getArgNo());
  }
  const auto* instruction = dyn_cast<Instruction>(value);
  if (isa<LoadInst, CallBase>(value) && !isa<IntrinsicInst>(value)) {
    const std::optional<Comparison::Place> place = placeOfInstruction(*instruction);
    return place ? std::optional<size_t>(hash_combine(value->getType(), *place)) : std::nullopt;
  }
  if (!isa<BinaryOperator, CastInst>(value) || depth == 0) return std::nullopt;
  size_t hash = hash_combine(instruction->getOpcode(), value->getType());
  for (const Value* operand : instruction->operands()) {
    const std::optional<size_t> part = identify(operand, depth - 1);
    if (!part) return std::nullopt;
    hash = hash_combine(hash, *part);
  }
  return hash;
}

// For a test of whether any of some bits of `value` is set, which the optimiser may narrow.
std::optional<size_t> identifyBits(const Value* value, uint64_t mask) {
  value = originOf(value, /*skips_widening=*/true);
  const auto* masked = dyn_cast<BinaryOperator>(value);
  const auto* bits = masked != nullptr && masked->getOpcode() == Instruction::And
                         ? dyn_cast<ConstantInt>(masked->getOperand(1))
                         : nullptr;
  if (bits != nullptr && bits->getBitWidth() <= 64 && mask == UINT64_MAX) {
    return identifyBits(masked->getOperand(0), bits->getZExtValue());
  }
  const auto* load = dyn_cast<LoadInst>(value);
  const MDNode* range = load != nullptr ? load->getMetadata(LLVMContext::MD_range) : nullptr;
  const bool is_bool =
      range != nullptr && getConstantRangeFromMetadata(*range).getUnsignedMax().ule(1);
  const std::optional<size_t> whole = identify(value);
  return whole
             ? std::optional<size_t>(hash_combine(*whole, is_bool && mask == 1 ? UINT64_MAX : mask))
             : std::nullopt;
}

}  // namespace

std::optional<Comparison> Comparison::of(const Value& condition) {
  // A truncation tests the lowest bit.
  const auto* test = dyn_cast<Instruction>(&condition);
  if (!isa_and_nonnull<ICmpInst, TruncInst>(test) || !test->getType()->isIntegerTy(1))
    return std::nullopt;
  const std::optional<Place> place = placeOfInstruction(*test);
  if (!place) return std::nullopt;

  Comparison found;
  found.place_ = *place;
  if (const auto* compare = dyn_cast<ICmpInst>(test)) {
    found.predicate_ = compare->getPredicate();
    const Value* right = compare->getOperand(1);
    if (const auto* number = dyn_cast<ConstantInt>(right)) {
      found.constant_ = number->getValue();
    } else if (!isa<ConstantPointerNull>(right)) {
      found.right_ = identify(right);
      if (!found.right_) return std::nullopt;
    }
  }
  const bool tests_for_zero =
      !found.right_ && found.constant_.isZero() && ICmpInst::isEquality(found.predicate_);
  if (tests_for_zero) found.constant_ = APInt();
  const Value* tested = test->getOperand(0);
  const std::optional<size_t> left =
      tests_for_zero ? identifyBits(tested, isa<TruncInst>(test) ? 1 : UINT64_MAX)
                     : identify(tested);
  if (!left) return std::nullopt;
  found.left_ = *left;
  // The optimiser may swap the two.
  if (found.right_ && *found.right_ < found.left_) {
    std::swap(*found.right_, found.left_);
    found.predicate_ = CmpInst::getSwappedPredicate(found.predicate_);
  }
  return found;
}

std::optional<bool> Comparison::agreesWith(const Comparison& other) const {
  if (left_ != other.left_ || right_ != other.right_) return std::nullopt;
  if (right_) {
    if (predicate_ == other.predicate_) return true;
    return predicate_ == CmpInst::getInversePredicate(other.predicate_) ? std::optional(false)
                                                                        : std::nullopt;
  }
  if (constant_.getBitWidth() != other.constant_.getBitWidth()) return std::nullopt;
  const ConstantRange own = ConstantRange::makeExactICmpRegion(predicate_, constant_);
  const ConstantRange others =
      ConstantRange::makeExactICmpRegion(other.predicate_, other.constant_);
  if (own == others) return true;
  return own == others.inverse() ? std::optional(false) : std::nullopt;
}

}  // namespace pathprof
