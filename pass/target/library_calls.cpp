#include "pass/target/library_calls.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "pass/target/lowered_calls.h"
#include "pass/target/processor.h"

namespace pathprof {

using namespace llvm;

namespace {

// The code generator writes out copies and comparisons up to about these sizes. Where it
// does make a call for one, that call is too slight for a frame.
constexpr uint64_t kLongestInlineCopy = 256;
constexpr uint64_t kLongestInlineComparison = 64;

// Every supported processor has instructions for these, on float and double.
constexpr Intrinsic::ID kBasicIntrinsics[] = {Intrinsic::fabs, Intrinsic::copysign, Intrinsic::sqrt,
                                              Intrinsic::fmuladd, Intrinsic::is_fpclass};

// Behind errno, isalpha and their like.
constexpr StringLiteral kAddressGetters[] = {"__errno_location", "__h_errno_location",
                                             "__ctype_b_loc", "__ctype_tolower_loc",
                                             "__ctype_toupper_loc"};

bool isShort(const Value* size, uint64_t longest) {
  const auto* constant = dyn_cast<ConstantInt>(size);
  return constant != nullptr && constant->getValue().ule(longest);
}

template <typename Test>
bool involves(const Instruction& instruction, Test test) {
  return test(instruction.getType()->getScalarType()) ||
         any_of(instruction.operand_values(),
                [&](const Value* operand) { return test(operand->getType()->getScalarType()); });
}

bool isWide(const Type* type) { return type->isIntegerTy() && type->getIntegerBitWidth() > 64; }
bool isReal(const Type* type) { return type->isFloatingPointTy(); }
bool isUnusualReal(const Type* type) {
  return isReal(type) && !type->isFloatTy() && !type->isDoubleTy();
}

Intrinsic::ID intrinsicOf(const Value& value) {
  const auto* call = dyn_cast<IntrinsicInst>(&value);
  return call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

// Whether it is worth asking the code generator. This holds for any processor with 64-bit integers,
// floats and doubles.
bool mayBecomeCall(const Instruction& instruction) {
  // No library function takes a vector of unknown length, unless the vectoriser has called it.
  const auto is_scalable = [](const Value* value) { return value->getType()->isScalableTy(); };
  if (is_scalable(&instruction) || any_of(instruction.operand_values(), is_scalable)) return false;
  // Those that are left out may become loops, which make any number of calls.
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    return update->getOperation() <= AtomicRMWInst::Xor && isWide(update->getType());
  }
  if (instruction.isAtomic()) return involves(instruction, isWide);
  if (instruction.use_empty()) return false;
  if (const Intrinsic::ID id = intrinsicOf(instruction)) {
    return !cast<CallInst>(instruction).getCalledFunction()->isTargetIntrinsic() &&
           (!instruction.mayReadOrWriteMemory() || isa<ConstrainedFPIntrinsic>(instruction)) &&
           involves(instruction, is_contained(kBasicIntrinsics, id) ? isUnusualReal : isReal);
  }
  if (instruction.getOpcode() == Instruction::FRem) return true;
  if (instruction.isIntDivRem()) return involves(instruction, isWide);
  if (!isa<BinaryOperator, FCmpInst, CastInst>(instruction) || isa<BitCastInst>(instruction)) {
    return false;
  }
  return involves(instruction, isUnusualReal) ||
         (involves(instruction, isReal) && involves(instruction, isWide));
}

// The code generator may get the sine and the cosine of one value, in one block, from one call.
const Instruction* otherHalfOfSincos(const Instruction& instruction) {
  const Intrinsic::ID id = intrinsicOf(instruction);
  if ((id != Intrinsic::sin && id != Intrinsic::cos) || instruction.getFunction()->hasOptNone() ||
      isa<Constant>(instruction.getOperand(0))) {
    return nullptr;
  }
  for (const User* user : instruction.getOperand(0)->users()) {
    if (intrinsicOf(*user) == (id == Intrinsic::sin ? Intrinsic::cos : Intrinsic::sin) &&
        cast<Instruction>(user)->getParent() == instruction.getParent()) {
      return cast<Instruction>(user);
    }
  }
  return nullptr;
}

bool makesSeveralCalls(const Instruction& instruction) {
  return mayBecomeCall(instruction) && loweredCalls({&instruction}).size() > 1;
}

void replace(Instruction& instruction, Value* replacement) {
  instruction.replaceAllUsesWith(replacement);
  instruction.eraseFromParent();
}

void separateMultiplyAndAdd(Instruction& both) {
  IRBuilder<> builder(&both);
  builder.setFastMathFlags(both.getFastMathFlags());
  if (const auto* strict = dyn_cast<ConstrainedFPIntrinsic>(&both)) {
    builder.setIsFPConstrained(true);
    builder.setDefaultConstrainedRounding(
        strict->getRoundingMode().value_or(RoundingMode::Dynamic));
    builder.setDefaultConstrainedExcept(strict->getExceptionBehavior().value_or(fp::ebStrict));
  }
  Value* product = builder.CreateFMul(both.getOperand(0), both.getOperand(1));
  replace(both, builder.CreateFAdd(product, both.getOperand(2)));
}

// Whether each lane of its result comes from that lane of its operands, by the same operation.
bool worksByLane(const Instruction& instruction, const TargetLibraryInfo& library) {
  if (!isa<FixedVectorType>(instruction.getType())) return false;
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (call == nullptr) return isa<BinaryOperator, CastInst>(instruction);
  const auto is_other = [&](const Use& each) {
    return each->getType() != call->getType() && !isa<MetadataAsValue>(each);
  };
  if (any_of(call->args(), is_other) ||
      !(isTriviallyVectorizable(call->getIntrinsicID()) || isa<ConstrainedFPIntrinsic>(call))) {
    return false;
  }
  // With -fveclib, the whole vector may go to one function.
  return !library.isFunctionVectorizable(loweredCalls({&instruction}).front());
}

void separateLanes(Instruction& whole) {
  IRBuilder<> builder(&whole);
  if (isa<FPMathOperator>(whole)) builder.setFastMathFlags(whole.getFastMathFlags());
  builder.setIsFPConstrained(isa<ConstrainedFPIntrinsic>(whole));
  auto* type = cast<FixedVectorType>(whole.getType());
  Value* result = PoisonValue::get(type);
  for (unsigned lane = 0; lane < type->getNumElements(); lane++) {
    SmallVector<Value*> operands;
    for (Value* operand : whole.operand_values()) {
      if (isa<Function>(operand)) continue;
      const bool is_vector = operand->getType()->isVectorTy();
      operands.push_back(is_vector ? builder.CreateExtractElement(operand, lane) : operand);
    }
    Value* one = nullptr;
    if (const auto* conversion = dyn_cast<CastInst>(&whole)) {
      one = builder.CreateCast(conversion->getOpcode(), operands[0], type->getElementType());
    } else if (isa<BinaryOperator>(whole)) {
      one = builder.CreateNAryOp(whole.getOpcode(), operands);
    } else {
      one = builder.CreateIntrinsic(type->getElementType(), intrinsicOf(whole), operands);
    }
    result = builder.CreateInsertElement(result, one, lane);
  }
  replace(whole, result);
}

}  // namespace

void separateLibraryCalls(Function& function, const TargetLibraryInfo& library) {
  for (Instruction& each : make_early_inc_range(instructions(function))) {
    if (makesSeveralCalls(each) && worksByLane(each, library)) separateLanes(each);
  }
  for (Instruction& each : make_early_inc_range(instructions(function))) {
    const Intrinsic::ID id = intrinsicOf(each);
    if ((id == Intrinsic::fmuladd || id == Intrinsic::experimental_constrained_fmuladd) &&
        makesSeveralCalls(each)) {
      separateMultiplyAndAdd(each);
    }
  }
}

std::string implicitLibraryCall(const Instruction& instruction) {
  const Intrinsic::ID id = intrinsicOf(instruction);
  if (id == Intrinsic::memcpy || id == Intrinsic::memmove || id == Intrinsic::memset) {
    const Value* size = instruction.getOperand(2);
    if (!isa<ConstantInt>(size)) return Intrinsic::getBaseName(id).split('.').second.str();
    if (isShort(size, kLongestInlineCopy)) return "";
  } else if (!mayBecomeCall(instruction)) {
    return "";
  }
  const std::vector<std::string> calls = loweredCalls({&instruction});
  const Processor& processor = Processor::of(*instruction.getModule());
  if (calls.size() != 1 || processor.standsForInstruction(calls[0])) return "";
  const Instruction* other = otherHalfOfSincos(instruction);
  if (other == nullptr) return calls[0];
  const std::vector<std::string> together = loweredCalls({&instruction, other});
  if (together.size() != 1) return calls[0];
  return other->comesBefore(&instruction) ? "" : together[0];
}

bool isTooCheapToTime(const CallBase& call, const TargetLibraryInfo& library) {
  if (is_contained(kAddressGetters, call.getCalledOperand()->getName())) {
    return call.arg_empty() && call.doesNotAccessMemory();  // As the C library declares them.
  }
  // Where the code generator leaves the call, it may go to a function of the program's own.
  LibFunc function;
  if (call.getFunction()->hasOptNone() || !library.getLibFunc(call, function) ||
      !library.has(function)) {
    return false;
  }
  if (function == LibFunc_memcmp || function == LibFunc_bcmp) {
    return isShort(call.getArgOperand(2), kLongestInlineComparison);
  }
  return function == LibFunc_sqrt || function == LibFunc_sqrtf;
}

bool callsStandardLibrary(const CallBase& call, const TargetLibraryInfo& library) {
  constexpr StringLiteral kPrefixes[] = {"__", "_Unwind_", "pthread_", "_ZSt", "_ZNS", "_ZNKS"};
  const StringRef name = call.getCalledOperand()->getName();
  LibFunc function;
  return library.getLibFunc(name, function) ||
         any_of(kPrefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

}  // namespace pathprof
