#include "pass/target/library_calls.h"

#include <llvm/IR/IntrinsicInst.h>

namespace pathprof {

using namespace llvm;

namespace {

// The code generator writes out copies and comparisons up to about these sizes.
constexpr uint64_t kLongestInlineCopy = 256;
constexpr uint64_t kLongestInlineComparison = 64;

constexpr StringLiteral kMathFunctions[] = {
    "sin", "cos",  "tan",   "asin", "acos", "atan",  "atan2", "sinh",  "cosh",  "tanh",
    "exp", "exp2", "exp10", "log",  "log2", "log10", "pow",   "ldexp", "frexp", "sincos"};

// Behind errno, isalpha and their like.
constexpr StringLiteral kAddressGetters[] = {"__errno_location", "__h_errno_location",
                                             "__ctype_b_loc", "__ctype_tolower_loc",
                                             "__ctype_toupper_loc"};

bool isShort(const Value* size, uint64_t longest) {
  const auto* constant = dyn_cast<ConstantInt>(size);
  return constant != nullptr && constant->getValue().ule(longest);
}

// Returns no name for a vector type: that makes a call for each lane, so one count would be wrong.
std::string mathName(StringRef base, const Type& type) {
  if (type.isFloatTy()) return (base + "f").str();
  if (type.isX86_FP80Ty()) return (base + "l").str();
  return type.isDoubleTy() ? base.str() : "";
}

}  // namespace

std::string implicitLibraryCall(const Instruction& instruction) {
  if (instruction.getOpcode() == Instruction::FRem) return mathName("fmod", *instruction.getType());
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (call == nullptr || call->arg_size() == 0) return "";
  const Intrinsic::ID id = call->getIntrinsicID();
  if (id == Intrinsic::not_intrinsic) return "";
  const StringRef name = Intrinsic::getBaseName(id).drop_front(StringRef("llvm.").size());
  if (id == Intrinsic::memcpy || id == Intrinsic::memmove || id == Intrinsic::memset) {
    return isShort(call->getArgOperand(2), kLongestInlineCopy) ? "" : name.str();
  }
  return is_contained(kMathFunctions, name) ? mathName(name, *call->getArgOperand(0)->getType())
                                            : "";
}

bool isTooCheapToTime(const CallBase& call, const TargetLibraryInfo& library) {
  if (is_contained(kAddressGetters, call.getCalledOperand()->getName())) return true;
  LibFunc function;
  if (!library.getLibFunc(call, function)) return false;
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
