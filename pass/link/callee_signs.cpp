#include "pass/link/callee_signs.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

#include "pass/ir/known_callees.h"
#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr StringLiteral kSignPrefix = "__pathprof_sign.";

// A linker would take an @ for the start of a version.
bool canHaveSign(const GlobalValue& function) {
  return function.hasExternalLinkage() &&
         function.getName().find_first_of("@\1") == StringRef::npos;
}

GlobalVariable* signOf(GlobalValue& function) {
  Module& module = *function.getParent();
  const std::string name = (kSignPrefix + function.getName()).str();
  if (GlobalVariable* sign = module.getNamedGlobal(name)) return sign;
  auto* sign = new GlobalVariable(module, Type::getInt8Ty(module.getContext()), true,
                                  GlobalValue::ExternalWeakLinkage, nullptr, name);
  sign->setVisibility(GlobalValue::HiddenVisibility);
  return sign;
}

void addSign(GlobalValue& name) {
  const auto* function = dyn_cast_or_null<Function>(name.getAliaseeObject());
  if (function == nullptr || !canHaveSign(name)) return;
  const Frames frames = statedFrames(*function).value_or(Frames::kNone);
  if (frames == Frames::kNone) return;
  GlobalVariable* sign = signOf(name);
  sign->setInitializer(ConstantInt::get(sign->getValueType(), static_cast<uint8_t>(frames)));
  sign->setLinkage(GlobalValue::WeakODRLinkage);
}

}  // namespace

void addSigns(Module& module) {
  for (Function& function : module) addSign(function);
  for (GlobalAlias& alias : module.aliases()) addSign(alias);
}

std::vector<Value*> signsOfCallees(Function& caller) {
  SetVector<Value*, std::vector<Value*>> signs;
  for (Instruction& instruction : instructions(caller)) {
    Function* callee =
        isRealCall(instruction) ? cast<CallBase>(instruction).getCalledFunction() : nullptr;
    if (callee != nullptr && !callee->isIntrinsic() && canHaveSign(*callee))
      signs.insert(signOf(*callee));
  }
  return signs.takeVector();
}

void takeDownSigns(Module& module) {
  for (GlobalVariable& sign : make_early_inc_range(module.globals())) {
    StringRef name = sign.getName();
    if (!name.consume_front(kSignPrefix)) continue;
    Function* callee = module.getFunction(name);
    if (callee != nullptr && callee->isDeclaration() && sign.hasInitializer()) {
      stateFrames(*callee,
                  static_cast<Frames>(sign.getInitializer()->getUniqueInteger().getZExtValue()));
    }
    if (sign.use_empty()) sign.eraseFromParent();
  }
}

}  // namespace pathprof
